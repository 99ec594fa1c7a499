#include "io/stored_array.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace lightwell::io {
namespace {

/// A piece is still in the cache when its bytes are swapped or widened.
constexpr std::size_t piece_size = std::size_t{1} << 20;

template <std::size_t Size>
void reverse_each(std::span<std::byte> bytes) {
    for (auto element = bytes.begin(); element != bytes.end(); element += Size) {
        std::reverse(element, element + Size);
    }
}

void read_in_place(InputStream& source, std::span<std::byte> rest, std::int64_t swapped_size) {
    while (!rest.empty()) {
        const auto piece = rest.first(std::min(rest.size(), piece_size));
        source.read(piece);
        switch (swapped_size) {
            case 2: reverse_each<2>(piece); break;
            case 4: reverse_each<4>(piece); break;
            case 8: reverse_each<8>(piece); break;
            default: break;
        }
        rest = rest.subspan(piece.size());
    }
}

void read_widened(InputStream& source, std::span<float> rest, Float8 type) {
    const auto values = values_of(type);
    std::vector<std::byte> piece;
    while (!rest.empty()) {
        piece.resize(std::min(rest.size(), piece_size));
        source.read(piece);
        std::ranges::transform(piece, rest.begin(), [&](std::byte code) {
            return values[std::to_integer<std::size_t>(code)];
        });
        rest = rest.subspan(piece.size());
    }
}

}  // namespace

Array read_elements(const OpenArray& source) {
    const StoredArray& stored = source.stored;
    source.data->vouch_for(stored.data_bytes);
    Array array(stored.info.dtype, stored.info.shape, Device::cpu(), stored.info.order);
    const auto size = static_cast<std::size_t>(stored.data_bytes);
    if (stored.float8) {
        read_widened(*source.data, {static_cast<float*>(array.data()), size}, *stored.float8);
    } else {
        read_in_place(*source.data, {static_cast<std::byte*>(array.data()), size},
                      stored.swapped ? size_of(array.dtype()) : 1);
    }
    return array;
}

}  // namespace lightwell::io
