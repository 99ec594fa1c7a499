#pragma once

#include <span>

#include <lightwell/plot/image_options.hpp>

#include "core/work_memory.hpp"
#include "plot/data/cached.hpp"
#include "plot/data/source.hpp"

namespace lightwell::plot {

/// A camera's frame as red, green and blue, from which on it is drawn as any colour image is.
class CameraColors {
public:
    /// `frame_outline` has accepted the planes. They are read only for a new `version`, and the
    /// result lasts until then.
    [[nodiscard]] const Raster& of(const core::Queue& queue, std::span<const Operand> planes,
                                   std::uint64_t version, const ImageOptions& options);

private:
    core::WorkMemory memory_;
    Raster colors_;
    Cached<std::uint64_t> converted_;
};

/// A frame never has a digest. That would need room for its colours, and its planes take less.
[[nodiscard]] inline Keeping keeping_of_image(const ImageOptions& options) {
    const Keeping asked = keeping_of(options.copy, options.picture_only);
    return options.format && asked == Keeping::digest ? Keeping::snapshot : asked;
}

/// For a source that is short of memory, and so asks for one all the same.
inline void keep_whole_frame(const core::Queue& queue, std::span<const Input> planes,
                             Parcel& parcel) {
    parcel.arrays.take(queue, planes);
}

}  // namespace lightwell::plot
