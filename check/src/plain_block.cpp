#include <stdexcept>

#include "block.hpp"

namespace serrate::check {
namespace {

class PlainBlock : public Block {
 public:
  PlainBlock(const MemorySpace& space, std::size_t size) : space_(space), size_(size), data_(space.allocate(size)) {}

  std::size_t image_size() const override { return size_; }
  void write(std::span<const std::byte> image) const override { space_.write(data_.get(), image); }
  std::vector<std::byte> read() const override { return space_.read(data_.get(), size_); }

  Place place_of(const Array& form, const Layout& layout) const override {
    Layout in_image = layout;
    in_image.offset += GuardedMemory::kGuardBytes / size_of(form.type);
    if (layout.hidden || bytes_reached(form, in_image) > static_cast<std::int64_t>(size_))
      throw std::logic_error("the input's memory has no room for another array of shape " + text_of(form.shape));
    return {.region = {.data = data_.get() + in_image.offset * size_of(form.type),
                       .type = form.type,
                       .shape = form.shape,
                       .strides = strides_of(form.shape, layout)},
            .in_image = in_image};
  }

 private:
  MemorySpace space_;
  std::size_t size_;
  std::shared_ptr<std::byte> data_;
};

}  // namespace

std::shared_ptr<Block> plain_block(const MemorySpace& space, const Array& form, const Layout& layout,
                                   std::int64_t spare_bytes) {
  const std::int64_t size = GuardedMemory::kGuardBytes + bytes_reached(form, layout) + spare_bytes;
  return std::make_shared<PlainBlock>(space, static_cast<std::size_t>(size));
}

}  // namespace serrate::check
