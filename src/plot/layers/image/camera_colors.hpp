#pragma once

#include <span>

#include <lightwell/plot/image_options.hpp>

#include "core/work_memory.hpp"
#include "plot/data/cached.hpp"
#include "plot/xy/undigested.hpp"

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
    return options.format ? keeping_without_digest(options.copy, options.picture_only)
                          : keeping_of(options.copy, options.picture_only);
}

}  // namespace lightwell::plot
