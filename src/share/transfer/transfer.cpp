#include "share/transfer/transfer.hpp"

#include <algorithm>

#include "core/counting.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::share {
namespace {

/// The value that stands for 1.0 where integers are normalised.
double normalized_one(DType dtype) {
    return kernel::visit_dtype(dtype, [](auto element) -> double {
        if constexpr (std::is_integral_v<decltype(element)>) {
            return static_cast<double>(std::numeric_limits<decltype(element)>::max());
        }
        return 1;
    });
}

Conversion conversion(DType from, DType to, bool normalizes) {
    return {from, to, normalizes ? normalized_one(from) : 1, normalizes ? normalized_one(to) : 1};
}

Bits opaque(const Format& format) {
    return encode(format.is_integer() ? 1 : normalized_one(format.dtype), format.dtype);
}

/// The channel, of `available` in RGBA order, that gives `wanted` of `count`.
int source_of(int wanted, int count, int available) {
    if (available == 1 && count >= 3 && wanted < 3) {
        return 0;
    }
    return wanted < available ? wanted : wanted == 3 ? ChannelMap::one : ChannelMap::zero;
}

/// Of an array whose channels are not those of a legacy format: two are luminance and alpha.
bool is_alpha(int channel, int count) {
    return count % 2 == 0 && channel == count - 1;
}

/// The channel, of an array's `available`, that gives a legacy format's `stored` one.
int source_for_legacy(const Format& format, int stored, int available) {
    if (available == format.channels) {
        return stored;
    }
    if (format.meaning != Meaning::alpha && stored == 0) {
        return 0;
    }
    return is_alpha(available - 1, available) ? available - 1 : ChannelMap::one;
}

/// The channel of a legacy format that gives `wanted` of an array's `count`, as a sampler would.
int source_in_legacy(const Format& format, int wanted, int count) {
    if (count == format.channels) {
        return wanted;
    }
    if (is_alpha(wanted, count)) {
        return format.meaning == Meaning::luminance ? ChannelMap::one : format.channels - 1;
    }
    return format.meaning == Meaning::alpha ? ChannelMap::zero : 0;
}

int reordered(int channel, ChannelOrder order) {
    return order == ChannelOrder::bgr && (channel == 0 || channel == 2) ? 2 - channel : channel;
}

ChannelMap channels_into(const Format& format, int available, ChannelOrder order) {
    ChannelMap map{{}, format.stored_channels(), opaque(format)};
    for (int channel = 0; channel < map.count; ++channel) {
        map.source.at(channel) =
            reordered(format.is_legacy() ? source_for_legacy(format, channel, available)
                                         : source_of(channel, map.count, available),
                      order);
    }
    return map;
}

/// Runs `make(texels, layer)` over the box: at once, or for each layer that is its own surface.
template <class Make>
void launch(const core::Queue& queue, const MappedTexels& mapped, const Make& make) {
    const Box& box = mapped.box;
    const int layers_at_once = mapped.location.data != nullptr || mapped.is_3d ? box.depth : 1;
    for (int layer = 0; layer < box.depth; layer += layers_at_once) {
        if (layer > 0) {
            mapped.attachment->select_layer(box.z + layer);
        }
        kernel::for_each(queue, {box.width, std::int64_t{box.height} * layers_at_once},
                         make(texels_for_kernel(mapped), layer));
    }
}

Elements from_layer(Elements elements, int layer) {
    elements.data += layer * elements.z_stride;
    return elements;
}

}  // namespace

Texels texels_for_kernel(const MappedTexels& mapped) {
    const Box& box = mapped.box;
    Texels texels{.data = mapped.location.data,
                  .row_pitch = mapped.location.row_pitch,
                  .slice_pitch = mapped.location.slice_pitch,
                  .origin = {box.x, box.y, box.z},
                  .is_3d = mapped.is_3d,
                  .size = static_cast<int>(mapped.format.texel_bytes()),
                  .element_size = static_cast<int>(size_of(mapped.format.dtype)),
                  .height = box.height};
    if (texels.data == nullptr) {
        texels.surface = mapped.attachment->surface_object();
    }
    return texels;
}

void copy_all(const core::Queue& queue, std::span<const TexelCopy> copies) {
    while (!copies.empty()) {
        const auto some = copies.first(std::min(copies.size(), CopyTexels::capacity));
        CopyTexels body{};
        std::ranges::copy(some, body.copies.begin());
        kernel::Grid grid{0, 0};
        for (const TexelCopy& copy : some) {
            grid = {std::max<std::int64_t>(grid.width, copy.width), grid.height + copy.rows};
            core::count_copied_bytes(std::int64_t{copy.width} * copy.rows * copy.from.size);
        }
        kernel::for_each(queue, grid, body);
        copies = copies.subspan(some.size());
    }
}

void write_texels(const MappedTexels& to, const PixelArray& from, const TransferOptions& options) {
    const ChannelMap channels = channels_into(to.format, from.channels, options.order);
    const Conversion convert =
        conversion(from.dtype, to.format.dtype, options.normalize && !to.format.is_integer());
    launch(from.queue, to, [&](const Texels& texels, int layer) {
        return WriteTexels<ArraySource>{
            texels, {from_layer(from.elements, layer)}, channels, convert};
    });
}

void write_nv12_texels(const MappedTexels& to, const PixelArray& luma, const PixelArray& chroma,
                       YuvEncoding encoding, bool flip) {
    const Nv12Source source{luma.elements, chroma.elements, flip ? luma.size.height - 1 : -1,
                            kernel::YuvToRgb(encoding)};
    launch(luma.queue, to, [&](const Texels& texels, int /*layer*/) {
        return WriteTexels<Nv12Source>{texels, source,
                                       channels_into(to.format, 3, ChannelOrder::rgb),
                                       conversion(DType::float32, to.format.dtype, true)};
    });
}

void read_texels(const PixelArray& to, const MappedTexels& from, const TransferOptions& options) {
    const Format& format = from.format;
    const Conversion convert =
        conversion(format.dtype, to.dtype, options.normalize && !format.is_integer());
    ChannelMap channels{{}, to.channels, convert(opaque(format))};
    for (int channel = 0; channel < to.channels; ++channel) {
        const int wanted = reordered(channel, options.order);
        channels.source.at(channel) = format.is_legacy()
                                          ? source_in_legacy(format, wanted, to.channels)
                                          : source_of(wanted, to.channels, format.channels);
    }
    launch(to.queue, from, [&](const Texels& texels, int layer) {
        return ReadTexels{texels, from_layer(to.elements, layer), channels, convert};
    });
}

}  // namespace lightwell::share
