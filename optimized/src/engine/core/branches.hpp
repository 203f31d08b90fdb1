#pragma once

// The kernels' specialised branches. The property suite watches them, and fails if its cases miss one.

#include <atomic>
#include <cstdint>

#include <serrate/detail/macros.hpp>

// X(name, the path that has it)
#define SERRATE_BRANCHES(X)         \
  X(parallel_split, any)            \
  X(map_tail, simd)                 \
  X(map_under_a_block, simd)        \
  X(map_streamed, simd)             \
  X(map_tile_of_runs, simd)         \
  X(map_input_reused, simd)         \
  X(map_output_buffered, simd)      \
  X(copy_rows, simd)                \
  X(copy_broadcast, simd)           \
  X(copy_every_few, simd)           \
  X(copy_interleaved, simd)         \
  X(copy_deinterleaved, simd)       \
  X(copy_transposed, simd)          \
  X(copy_strided, simd)             \
  X(bytes_streamed, simd)           \
  X(take_fixed_run, simd)           \
  X(take_any_run, simd)             \
  X(take_group, simd)               \
  X(take_by_strips, simd)           \
  X(jagged_by_list, simd)           \
  X(jagged_pad_short, simd)         \
  X(jagged_pack_short, simd)        \
  X(jagged_pad_tiles, simd)         \
  X(jagged_pack_transposed, simd)   \
  X(jagged_combined, simd)          \
  X(jagged_staged, simd)            \
  X(empty_lists_dropped, simd)      \
  X(lists_of_one_row, any)          \
  X(runs_by_columns, simd)          \
  X(jagged_as_dense, simd)          \
  X(jagged_by_columns, simd)        \
  X(reverse_narrow_rows, simd)      \
  X(attention_fused, simd)          \
  X(groups_by_counting, simd)       \
  X(gradient_in_a_table, simd)      \
  X(convert_strided, simd)          \
  X(list_in_pieces, simd)           \
  X(pieces_in_turn, simd)           \
  X(scan_of_a_short_axis, simd)     \
  X(lists_in_lanes, simd)           \
  X(lists_transposed, simd)         \
  X(few_columns_looked_up, simd)    \
  X(lists_interleaved, simd)        \
  X(rows_in_stacks, simd)           \
  X(rows_gathered, simd)            \
  X(rows_in_place, simd)            \
  X(zero_searched, simd)            \
  X(product_along_rows, simd)       \
  X(product_of_stacks, simd)        \
  X(product_by_rows, simd)          \
  X(bmm_stacked, simd)              \
  X(bmm_in_place, simd)             \
  X(bmm_buffered, simd)             \
  X(pairs_from_a_table, simd)       \
  X(filter_by_bytes, simd)          \
  X(sort_by_neighbours, simd)       \
  X(sort_in_order, simd)            \
  X(sort_by_least, simd)            \
  X(sort_shared, simd)              \
  X(sort_by_heap, simd)             \
  X(sort_by_radix, simd)            \
  X(pattern_by_visits, simd)        \
  X(pattern_list_shared, simd)      \
  X(spans_joined, portable)         \
  X(span_of_tiles, portable)        \
  X(tile_of_whole_lists, portable)  \
  X(tile_in_column_runs, portable)  \
  X(strips_in_batches, portable)    \
  X(tile_in_one_run, portable)      \
  X(tile_in_packets, portable)      \
  X(tile_by_elements, portable)     \
  X(many_tails_joined, portable)    \
  X(product_in_teams, portable)     \
  X(gather_by_elements, portable)   \
  X(filter_counted_first, portable) \
  X(sort_in_passes, portable)       \
  X(sort_merged, portable)          \
  X(sort_of_candidates, portable)   \
  X(put_by_hashing, portable)       \
  X(add_in_batches, portable)       \
  X(groups_across_tiles, portable)  \
  X(bins_collide, portable)         \
  X(digits_shared_out, portable)    \
  X(add_to_float_copy, any)         \
  X(sums_set_aside, simd)           \
  X(runs_added, simd)               \
  X(targets_shared_out, simd)       \
  X(range_mended, simd)             \
  X(pieces_in_a_tree, portable)     \
  X(packet_wide, portable)          \
  X(packet_partial, portable)       \
  X(packet_tiled, portable)         \
  X(packet_one_key, portable)       \
  X(packet_key_per_lane, portable)  \
  X(jagged_dense_order, portable)

namespace serrate::detail {

enum class Branch : std::uint8_t {
#define SERRATE_ROW(name, path) name,
  SERRATE_BRANCHES(SERRATE_ROW)
#undef SERRATE_ROW
};

// One flag per Branch while a test watches, and null otherwise.
inline std::atomic<bool>* reached_branches = nullptr;

SERRATE_INLINE void reach([[maybe_unused]] Branch branch) {
#if !SERRATE_DEVICE_PASS
  if (reached_branches != nullptr) [[unlikely]] {
    reached_branches[static_cast<int>(branch)].store(true, std::memory_order_relaxed);
  }
#endif
}

}  // namespace serrate::detail
