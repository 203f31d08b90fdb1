#pragma once

// The compiled entry points. Each checks its arguments and throws before it writes.

#include <cstdint>
#include <functional>

#include <serrate/detail/binary_table.hpp>
#include <serrate/detail/reduction_table.hpp>
#include <serrate/detail/tensor.hpp>
#include <serrate/detail/unary_table.hpp>
#include <serrate/detail/visibility.hpp>
#include <serrate/options.hpp>

namespace serrate::detail {

enum class Unary : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

enum class Binary : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW) SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

enum class Reduce : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
};

#define SERRATE_ROW(name, ...) #name,
inline constexpr const char* kUnaryNames[] = {SERRATE_UNARY_OPS(SERRATE_ROW)};
inline constexpr const char* kBinaryNames[] = {SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW)
                                                   SERRATE_LOGICAL_OPS(SERRATE_ROW)};
inline constexpr const char* kReductionNames[] = {SERRATE_REDUCTIONS(SERRATE_ROW)};
#undef SERRATE_ROW
#define SERRATE_ROW(name, ...) "jagged_" #name,
inline constexpr const char* kListReductionNames[] = {SERRATE_REDUCTIONS(SERRATE_ROW)};
#undef SERRATE_ROW

constexpr const char* name_of(Unary op) { return kUnaryNames[static_cast<int>(op)]; }
constexpr const char* name_of(Binary op) { return kBinaryNames[static_cast<int>(op)]; }
constexpr const char* name_of(Reduce op) { return kReductionNames[static_cast<int>(op)]; }
constexpr const char* jagged_name_of(Reduce op) { return kListReductionNames[static_cast<int>(op)]; }

// Beside 16-bit Views. The others round a scalar to the Views' type.
constexpr bool takes_float_scalar(Binary op) {
  return op == Binary::add || op == Binary::sub || op == Binary::mul || op == Binary::div;
}

enum class Scan : std::uint8_t { cumsum, softmax, log_softmax, softmax_backward };

SERRATE_BEGIN_EXPORTS

// The bits of a value as a `dtype`: rounded once if that is floating, otherwise exact or an Error.
std::uint64_t signed_bits(const char* op, DType dtype, std::int64_t value);
std::uint64_t unsigned_bits(const char* op, DType dtype, std::uint64_t value);
std::uint64_t floating_bits(DType dtype, long double value);

void unary(Exec exec, Unary op, const Tensor& x, const Tensor& out);
void masked_fill(Exec exec, const Tensor& x, const Tensor& mask, std::uint64_t value, const Tensor& out);
void binary(Exec exec, Binary op, const Tensor& a, const Tensor& b, const Tensor& out);
void logical_not(Exec exec, const Tensor& x, const Tensor& out);
void where(Exec exec, const Tensor& mask, const Tensor& yes, const Tensor& no, const Tensor& out);
void clamp(Exec exec, const Tensor& x, const Tensor& low, const Tensor& high, const Tensor& out);
void cast(Exec exec, const Tensor& x, const Tensor& out);

void take(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);
void take_along_axis(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);
void put_along_axis(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options);
void index_add(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options);

void bincount(Exec exec, const Tensor& keys, const Tensor& out);
void weighted_bincount(Exec exec, const Tensor& keys, const Tensor& weights, const Tensor& out);

// The header chooses a reduction's kernels, so that a program links only those that it calls.
struct Reduction;
void run_sum(Exec exec, const Reduction& job);
void run_extreme(Exec exec, const Reduction& job);
void run_truth(Exec exec, const Reduction& job);
void run_statistic(Exec exec, const Reduction& job);

struct ReduceOp {
  Reduce op;
  void (*run)(Exec exec, const Reduction& job);
};

void reduce_axis(Exec exec, ReduceOp op, const Tensor& x, const Tensor& out, ReduceOptions options);
// Over all axes, into one element in the host's memory. A floating total may be double for narrower elements. Blocks.
void reduce_to_host(Exec exec, ReduceOp op, const Tensor& x, DType dtype, void* result, ReduceOptions options);
void reduce_lists(Exec exec, ReduceOp op, const Tensor& values, const Level& lists, const Tensor& out,
                  const ListReduceOptions& options = {});
// `rows` is a table if there are indices. They and the weights may be null.
void pool(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor* weights,
          const Tensor& out, BagOptions options);
// Returns the number of ids. The weights may be null.
std::int64_t bag_gradient(Exec exec, const Tensor& table, const Tensor& indices, const Level& lists,
                          const Tensor* weights, const Tensor& gradient, const Tensor& ids, const Tensor& rows,
                          BagOptions options);
void bag_weights_gradient(Exec exec, const Tensor& table, const Tensor& indices, const Level& lists,
                          const Tensor& gradient, const Tensor& out, BagOptions options);
void pool_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& weights, const Tensor& gradient,
                    const Tensor& values_gradient, const Tensor& weights_gradient);
void dot_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& vectors, const Tensor& gradient,
                   const Tensor& values_gradient, const Tensor& vectors_gradient);
void attend(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& queries,
            const Tensor& out, AttentionOptions options);
void cumsum(Exec exec, const Tensor& x, const Tensor& out, ScanOptions options);
void scan_lists(Exec exec, Scan op, const Tensor& values, const Level& lists, const Tensor& out);
void softmax_gradient(Exec exec, const Tensor& softmax, const Tensor& gradient, const Level& lists, const Tensor& out);
void jagged_dot(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& vectors,
                const Tensor& out, Bounds bounds);
void jagged_dense_bmm(Exec exec, const Tensor& values, const Level& lists, const Tensor& matrices, const Tensor& out);
void jagged_jagged_bmm(Exec exec, const Tensor& a, const Tensor& b, const Level& lists, const Tensor& out);

// Gives memory that outlives the call. The first request is for the new offsets.
using Allocate = std::function<std::int64_t*(std::int64_t count)>;

Level checked_level(Exec exec, const Tensor& offsets, const char* op = "Offsets");
Level trusted_level(const Tensor& offsets, std::int64_t first, std::int64_t last, std::int64_t max_length);
Level scanned_level(Exec exec, const Tensor& lengths, const Allocate& allocate);
// Throws the std::bad_alloc of a result of `count` elements.
[[noreturn]] void lack_memory(const char* op, std::int64_t count, std::size_t element_bytes);
// Asks the system for huge pages under large, fresh memory of the host, as its page faults cost more than filling it.
void prefer_huge_pages(void* memory, std::size_t bytes);

Level uniform_level(Exec exec, std::int64_t count, std::int64_t length, const Allocate& allocate);
Level rebased_level(Exec exec, const Level& lists, const Allocate& allocate);
Level level_of_runs(Exec exec, const Tensor& keys, const Allocate& allocate);
void jagged_lengths(Exec exec, const Level& lists, const Tensor& out, const char* op = "jagged_lengths");

void jagged_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, std::uint64_t pad,
                     PadOptions options = {});
void dense_to_jagged(Exec exec, const Tensor& dense, const Levels& lists, const Tensor& values,
                     PadOptions options = {});
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                PadOptions options = {});
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense0, const Tensor& dense1,
                const Tensor& out, PadOptions options = {});
void jagged_mul(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                PadOptions options = {});
void jagged_add_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                         PadOptions options = {});

void jagged_broadcast(Exec exec, const Tensor& per_list, const Level& lists, const Tensor& out);
// `op` is add, sub, mul or div.
void combine_per_list(Exec exec, const char* name, Binary op, const Tensor& values, const Level& lists,
                      const Tensor& per_list, const Tensor& out);
void jagged_reverse(Exec exec, const Tensor& values, const Level& lists, const Tensor& out);
void jagged_list_index(Exec exec, const Level& lists, const Tensor& out);
void jagged_local_index(Exec exec, const Level& lists, const Tensor& out);
// With one index per list if `index_lists` is null.
void jagged_take(Exec exec, const Tensor& values, const Level& lists, const Tensor& indices, const Level* index_lists,
                 const Tensor& out, std::uint64_t fill);
void jagged_sort(Exec exec, const Tensor& values, const Level& lists, const Tensor& out, SortOptions options);
void jagged_argsort(Exec exec, const Tensor& values, const Level& lists, const Tensor& out, SortOptions options);
// With one query per list if `query_lists` is null.
void jagged_searchsorted(Exec exec, const Tensor& values, const Level& lists, const Tensor& queries,
                         const Level* query_lists, const Tensor& out, SearchOptions options);

// Lists [first_list, last_list), which hold rows [first_row, last_row).
struct Part {
  std::int64_t first_list, last_list, first_row, last_row;
};

// Fills `count` parts, which are on the host.
void partition(Exec exec, const Level& lists, Part* parts, std::int64_t count);
Level sliced_level(Exec exec, const Level& lists, std::int64_t first, std::int64_t last);

void free_scratch(Exec exec);

SERRATE_END_EXPORTS

}  // namespace serrate::detail
