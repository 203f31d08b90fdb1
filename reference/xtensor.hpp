#pragma once

// The one place that includes xtensor, whose headers moved in 0.26.

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/core/xvectorize.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xmath.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xvectorize.hpp>
#include <xtensor/xview.hpp>
#endif

// From version 19 on, Clang finds that two of xtensor's own specialisations fit its shapes equally well.
#if defined(__clang__) && __clang_major__ >= 19
template <class To, class From, std::size_t N>
struct xt::rebind_container<To, xt::svector<From, N>> {
  using type = xt::svector<To, N>;
};
#endif
