#pragma once

#include <lightwell/share/image_mapping.hpp>

namespace lightwell {

/// Copies between separate arrays of one type and shape, with any strides, in the order of both
/// streams. On one device it does not wait; between two it waits, and is counted.
void copy(const ArrayView& from, const MutableArrayView& to);

/// Throws `misuse` if the program has deleted the buffer, or given it new storage, since it was
/// mapped: its memory is then gone. For code that writes on a user's behalf; unmapping checks too.
void check_intact(const MappedBuffer& mapped);

// These convert as `Texture::read` and `Texture::write` do, within a mapping. The array is on the
// mapping's device and stream, of shape (height, width) or (height, width, channels), with depth in
// front for a 3D texture.
void copy(const MappedImage& from, const MutableArrayView& to);
void copy(const ArrayView& from, const MappedImage& to);

}  // namespace lightwell
