#pragma once

// The memory of one argument. Its image is a copy on the host of the bytes that are watched.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <serrate/check/guarded.hpp>

namespace serrate::check {

class Block {
 public:
  struct Place {
    Region region;    // as a kernel sees it
    Layout in_image;  // from the image's first byte
  };

  virtual ~Block() = default;

  virtual std::size_t image_size() const = 0;
  virtual void write(std::span<const std::byte> image) const = 0;
  virtual std::vector<std::byte> read() const = 0;
  // Throws unless the array fits.
  virtual Place place_of(const Array& form, const Layout& layout) const = 0;
};

// One allocation, with guard bytes before the array and `spare_bytes` after it.
std::shared_ptr<Block> plain_block(const MemorySpace& space, const Array& form, const Layout& layout,
                                   std::int64_t spare_bytes);
// Address space on the host, of which only the pages of the real rows can be touched.
std::shared_ptr<Block> block_with_hidden_rows(const Array& form, const Layout& layout);

}  // namespace serrate::check
