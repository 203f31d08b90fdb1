// The real rows lie in pieces: one for a row-major array, and one for each column of a column-major one. Each piece has
// pages of its own, and all other pages trap.

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "block.hpp"

namespace serrate::check {
namespace {

// Each piece costs a system call and a few page faults.
constexpr std::int64_t kMostPieces = 256;

// A larger mapping may not fit beside a sanitizer's, or beside the other arrays of a call under `ulimit -v`.
double most_bytes() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return std::min(0x1p40, static_cast<double>(limit.rlim_cur) / 8);
}

std::int64_t page_bytes() {
  static const std::int64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

std::int64_t whole_pages(std::int64_t bytes) { return (bytes + page_bytes() - 1) / page_bytes() * page_bytes(); }

// How an array falls into pieces.
struct Pieces {
  Pieces(const Array& form, const Layout& layout)
      // Without elements, the strides of the real rows say nothing about those of the hidden ones.
      : strides(count(form.shape) == 0 ? row_major_strides(form.shape) : strides_of(form.shape, layout)) {
    Array piece{form.type, form.shape};
    for (std::size_t axis = 1; axis < strides.size(); ++axis) {
      if (form.shape[axis] <= 1 || strides[axis] < strides[0] || count(form.shape) == 0) continue;
      outer_axes.push_back(axis);
      number *= form.shape[axis];
      piece.shape[axis] = 1;
    }
    std::ranges::stable_sort(outer_axes, {}, [&](std::size_t axis) { return strides[axis]; });
    bytes_each = bytes_reached(piece, {.strides = strides});
    row_bytes = strides[0] * size_of(form.type);
  }

  // The array's strides if each piece starts that many bytes after the last.
  Shape strides_at(const Array& form, std::int64_t pitch) const {
    Shape spread = strides;
    for (std::int64_t stride = pitch / size_of(form.type); const std::size_t axis : outer_axes) {
      spread[axis] = stride;
      stride *= form.shape[axis];
    }
    return spread;
  }

  bool operator==(const Pieces&) const = default;

  Shape strides;
  std::vector<std::size_t> outer_axes;  // those that lead from piece to piece, innermost first
  std::int64_t number = 1, bytes_each = 0, row_bytes = 0;
};

class HiddenRowsBlock : public Block {
 public:
  HiddenRowsBlock(const Array& form, const Layout& layout)
      : pieces_(form, layout),
        hidden_(*layout.hidden),
        watched_(pieces_.bytes_each == 0 ? 0 : pieces_.bytes_each + GuardedMemory::kGuardBytes) {
    const std::int64_t open_bytes = whole_pages(watched_);
    const std::int64_t rows = hidden_.before + form.shape[0] + hidden_.after;
    pitch_ = std::max(whole_pages(rows * pieces_.row_bytes), open_bytes + page_bytes());
    const std::int64_t lead = whole_pages(hidden_.before * pieces_.row_bytes) + page_bytes();
    reserve(lead + pieces_.number * pitch_ + open_bytes + page_bytes());
    std::byte* const first_page = mapping_.get() + lead;
    for (std::int64_t piece = 0; piece < pieces_.number && open_bytes > 0; ++piece) {
      if (mprotect(first_page + piece * pitch_, static_cast<std::size_t>(open_bytes), PROT_READ | PROT_WRITE) != 0)
        throw std::runtime_error("there is no memory for the rows between hidden ones");
    }
    first_watched_ = first_page + (ends_flush() ? open_bytes - watched_ : 0);
  }

  std::size_t image_size() const override { return static_cast<std::size_t>(pieces_.number * watched_); }

  void write(std::span<const std::byte> image) const override {
    for (std::int64_t piece = 0; piece < pieces_.number; ++piece)
      std::copy_n(image.data() + piece * watched_, watched_, first_watched_ + piece * pitch_);
  }

  std::vector<std::byte> read() const override {
    std::vector<std::byte> image(image_size());
    for (std::int64_t piece = 0; piece < pieces_.number; ++piece)
      std::copy_n(first_watched_ + piece * pitch_, watched_, image.data() + piece * watched_);
    return image;
  }

  Place place_of(const Array& form, const Layout& layout) const override {
    if (layout.hidden != hidden_ || Pieces(form, layout) != pieces_)
      throw std::logic_error("arrays with hidden rows can share memory only if they lie alike");
    const std::int64_t guard = ends_flush() ? watched_ - pieces_.bytes_each : 0;
    Shape shape = form.shape;
    shape[0] += hidden_.before + hidden_.after;
    return {.region = {.data = first_watched_ + guard - hidden_.before * pieces_.row_bytes,
                       .type = form.type,
                       .shape = shape,
                       .strides = pieces_.strides_at(form, pitch_)},
            .in_image = {.strides = pieces_.strides_at(form, watched_), .offset = guard / size_of(form.type)}};
  }

 private:
  bool ends_flush() const { return hidden_.flush == HiddenRows::Flush::last_element; }

  void reserve(std::int64_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    void* const mapped = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
      throw std::runtime_error("there is no address space for " + std::to_string(bytes) + " bytes of hidden rows");
    mapping_.reset(static_cast<std::byte*>(mapped), [size](void* data) { munmap(data, size); });
  }

  Pieces pieces_;
  HiddenRows hidden_;
  std::int64_t watched_;  // the bytes of a piece, and of the guard at its end that is not flush
  std::int64_t pitch_;
  std::shared_ptr<std::byte> mapping_;
  std::byte* first_watched_;
};

}  // namespace

bool can_hide_rows(const Array& form, const Layout& layout) {
  if (form.shape.empty() || !layout.hidden || layout.hidden->before < 0 || layout.hidden->after < 0) return false;
  const Pieces pieces(form, layout);
  const double rows = static_cast<double>(layout.hidden->before) + static_cast<double>(form.shape[0]) +
                      static_cast<double>(layout.hidden->after);
  // The block leads with the rows before, and then has room for all rows of each piece.
  const double mapped_rows = static_cast<double>(layout.hidden->before) + rows * static_cast<double>(pieces.number);
  return pieces.number <= kMostPieces && mapped_rows * static_cast<double>(pieces.row_bytes) <= most_bytes();
}

std::shared_ptr<Block> block_with_hidden_rows(const Array& form, const Layout& layout) {
  if (!can_hide_rows(form, layout))
    throw std::logic_error("an array of shape " + text_of(form.shape) + " cannot have these hidden rows");
  return std::make_shared<HiddenRowsBlock>(form, layout);
}

}  // namespace serrate::check
