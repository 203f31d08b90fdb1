// Compiles the instances that each family's header lists.
#define REFERENCE_INSTANCE template

#include "reference/elementwise.hpp"
#include "reference/gradients.hpp"
#include "reference/indexing.hpp"
#include "reference/keyed.hpp"
#include "reference/padding.hpp"
#include "reference/per_list.hpp"
#include "reference/products.hpp"
#include "reference/reduce.hpp"
#include "reference/scan.hpp"
#include "reference/selection.hpp"
#include "reference/sort.hpp"
#include "reference/statistics.hpp"
#include "reference/unary.hpp"
