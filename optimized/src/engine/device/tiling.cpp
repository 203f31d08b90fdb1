#include "engine/device/tiling.hpp"

#include <algorithm>

namespace serrate::detail {
namespace {

std::int64_t step_down(const ListOperand& operand) { return operand.per_row != 0 ? operand.per_row : operand.per_list; }

bool runs_across(const ListJob& job, int operand) {
  return job.columns.dim[0].stride[operand] < step_down(job.operand[operand]);
}

std::int64_t columns_per_sector(const ListJob& job) { return kSectorBytes / size_of(job.operand[1].dtype); }

// Strips of about one width, which start at whole sectors if the rows do.
std::int64_t even_width(const ListJob& job, std::int64_t most) {
  const std::int64_t columns = job.columns.dim[0].extent, sector = columns_per_sector(job);
  if (columns <= most) return columns;
  return std::min(most, parts_of(parts_of(columns, parts_of(columns, most)), sector) * sector);
}

// Where the input's memory runs across the columns.
std::int64_t widest_across(const ListJob& job, int rows_per_lane) {
  constexpr std::int64_t kVeryLong = 1 << 16;
  const std::int64_t sector = columns_per_sector(job);
  const std::int64_t widest = std::min<std::int64_t>(4 * sector, kWarp);
  // One team joins the tiles of a list, and narrow strips share that work out.
  if (job.lists.max_length >= kVeryLong) return std::max(widest / 2, sector);
  // Narrow strips have long tiles. If they cut no list, a scan reads its input only once.
  const bool is_scan = job.operand[0].per_row != 0;
  for (std::int64_t width = widest; is_scan && job.columns.dim[0].extent % sector == 0 && width >= sector; width /= 2) {
    if (ListTiles::can_take_whole(job.lists, kTileLanes / width * rows_per_lane)) return width;
  }
  return widest;
}

// Where it runs down the lists. A few columns share the work on the offsets, and still fill sectors.
std::int64_t widest_down(const ListJob& job) {
  constexpr std::int64_t kFew = 4;
  const bool has_many_ends = job.lists.total() < job.lists.size + job.lists.size / 2;
  const bool scans_across = job.operand[0].per_row != 0 && runs_across(job, 0);
  return job.columns.dim[0].extent <= 2 * kFew || has_many_ends || scans_across ? 2 * kFew : kFew;
}

TileShape shape_of(const ListJob& job, int rows_per_lane) {
  // Where there are too few rows for all lanes, the others take more columns.
  const auto useful_groups = parts_of<std::int64_t>(job.lists.units(), rows_per_lane);
  const std::int64_t filling = kTileLanes / useful_groups / columns_per_sector(job) * columns_per_sector(job);
  const std::int64_t widest = job.runs_across() ? widest_across(job, rows_per_lane) : widest_down(job);
  const auto width = static_cast<int>(even_width(job, std::max(widest, filling)));
  const auto groups = static_cast<int>(std::min<std::int64_t>(kTileLanes / width, tuned_limit(kTileLanes, 4)));
  return {.width = SmallDivisor(width), .groups = SmallDivisor(groups)};
}

}  // namespace

Tiling::Tiling(const ListJob& job, int rows_per_lane)
    : shape(shape_of(job, rows_per_lane)),
      tiles(ListTiles::within(job.lists, shape.groups.value() * rows_per_lane)),
      inner_(job.columns.dim[0]),
      outer_(job.columns.outer()) {
  const auto strips_across = parts_of<std::int64_t>(inner_.extent, shape.width.value());
  strips_ = strips_across * outer_.packets();
  by_strips_across_ = Divisor(strips_across);
}

void Tiling::choose_strips(std::int64_t first, std::int64_t count) {
  first_strip_ = first;
  chosen_strips_ = count;
  by_chosen_strips_ = Divisor(count);
}

TileOperand Tiling::operand(const ListJob& job, int number, bool has_even_rows) const {
  const ListOperand& of = job.operand[number];
  const std::int64_t size = size_of(of.dtype);
  const std::int64_t width = shape.width.value();
  TileOperand result{.data = of.data,
                     .per_row = step_down(of),
                     .per_column = inner_.stride[number],
                     .access = runs_across(job, number) ? Access::across : Access::down,
                     .packets_per_row = {}};
  if (has_even_rows && result.per_row == size) {
    result.access = Access::run_per_column;
    return result;
  }
  if (has_even_rows && width == inner_.extent && result.per_column == size && result.per_row == width * size) {
    result.access = Access::one_run;
    return result;
  }
  auto starts = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(of.data)) | of.per_row | of.per_list;
  for (int d = 1; d < job.columns.rank; ++d) starts |= job.columns.dim[d].stride[number];
  if (result.per_column == size && (starts | width * size | inner_.extent * size) % kPacketBytes == 0) {
    result.access = Access::packets_of_rows;
    result.packets_per_row = SmallDivisor(static_cast<int>(width * size / kPacketBytes));
  }
  return result;
}

}  // namespace serrate::detail
