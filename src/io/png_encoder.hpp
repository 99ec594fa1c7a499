#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <lightwell/core/array_view.hpp>

namespace lightwell::io {

enum class PngThreads : std::uint8_t { callers, all };

/// Gives `output` the bytes of a PNG, piece by piece and on the calling thread. They do not depend
/// on the threads. `rgba` has been checked. Throws `out_of_memory`, or what `output` throws.
void stream_png(const ArrayView& rgba, PngThreads threads,
                const std::function<void(std::string_view)>& output);

}  // namespace lightwell::io
