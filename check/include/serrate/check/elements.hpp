#pragma once

// An array's elements among the bytes of a buffer on the host. A layout's offset counts from the first byte.

#include <cstddef>
#include <span>

#include <serrate/check/layout.hpp>

namespace serrate::check {

// In row-major order, so the last of the elements that share a place stays there.
void write_elements(const Array& array, const Layout& layout, std::span<std::byte> buffer);
// `form` gives the type and the shape.
Array read_elements(const Array& form, const Layout& layout, std::span<const std::byte> buffer);

// The values that the memory really holds, where elements share it.
Array settled(const Array& array, const Layout& layout);
// The same for two arrays in one buffer, of which the second is written last. Their types may differ.
void settle_together(Array& first, const Layout& first_layout, Array& second, const Layout& second_layout);

}  // namespace serrate::check
