#pragma once

#include "share/object/shared_object.hpp"
#include "share/transfer/transfer.hpp"

namespace lightwell::share {

// As the public `copy`, for any texels of an image that is mapped.
void copy_texels(const SharedObject& image, const MappedTexels& from, const MutableArrayView& to);
void copy_texels(const SharedObject& image, const ArrayView& from, const MappedTexels& to);

}  // namespace lightwell::share
