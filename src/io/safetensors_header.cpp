#include "io/safetensors_header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "io/safetensors_json.hpp"

namespace lightwell::io {
namespace {

constexpr std::size_t length_size = 8;
/// The safetensors package has the same limit.
constexpr std::uint64_t longest_json = 100'000'000;

struct TensorType {
    std::string_view name;
    DType dtype;
    bool is_complex = false;
    std::optional<Float8> float8{};
};

constexpr std::array<TensorType, 19> tensor_types{{
    {"BOOL", DType::boolean},
    {"I8", DType::int8},
    {"U8", DType::uint8},
    {"I16", DType::int16},
    {"U16", DType::uint16},
    {"I32", DType::int32},
    {"U32", DType::uint32},
    {"I64", DType::int64},
    {"U64", DType::uint64},
    {"F16", DType::float16},
    {"BF16", DType::bfloat16},
    {"F32", DType::float32},
    {"F64", DType::float64},
    {"C64", DType::float32, true},
    {"F8_E4M3", DType::float32, false, Float8::e4m3fn},
    {"F8_E4M3FNUZ", DType::float32, false, Float8::e4m3fnuz},
    {"F8_E5M2", DType::float32, false, Float8::e5m2},
    {"F8_E5M2FNUZ", DType::float32, false, Float8::e5m2fnuz},
    {"F8_E8M0", DType::float32, false, Float8::e8m0fnu},
}};

const TensorType& tensor_type(std::string_view name) {
    const auto* type = std::ranges::find(tensor_types, name, &TensorType::name);
    if (type == tensor_types.end()) {
        const bool is_packed = name == "F4" || name.starts_with("F6_");
        core::fail(ErrorKind::bad_file, "its type {} holds {}", core::quote(name),
                   is_packed ? "packed floats of under 8 bits; convert them to float32"
                             : "an unknown element type");
    }
    return *type;
}

std::string read_json(InputStream& source) {
    const auto size = static_cast<std::uint64_t>(source.size());
    const std::uint64_t length = little_endian(source.take(std::min(size, length_size)));
    if (size < length_size || length > size - length_size) {
        core::fail(ErrorKind::bad_file, "it is truncated: it ends within its header, after {}",
                   core::format_bytes(source.size()));
    }
    if (length > longest_json) {
        core::fail(ErrorKind::too_large, "its header of {} bytes is past the limit of {}", length,
                   longest_json);
    }
    return source.take(length);
}

/// The format has no checksum. That its tensors fill it exactly is the only sign that it is sound.
void check_filled(const SafetensorsHeader& header, std::int64_t data_size) {
    std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
    ranges.reserve(header.entries.size());
    for (const auto& [key, entry] : header.entries) {
        ranges.emplace_back(entry.begin, entry.end);
    }
    std::ranges::sort(ranges);
    std::int64_t filled = 0;
    for (const auto& [begin, end] : ranges) {
        if (begin != filled) {
            core::fail(ErrorKind::bad_file, "its header is damaged: its tensors {} at offset {}",
                       begin < filled ? "overlap" : "leave a gap", std::min(begin, filled));
        }
        filled = end;
    }
    if (filled != data_size) {
        core::fail(ErrorKind::bad_file,
                   "it is {}: its header claims {} bytes of tensors, but it holds {}",
                   filled > data_size ? "truncated" : "damaged", filled, data_size);
    }
}

}  // namespace

bool starts_like_safetensors(std::string_view start) {
    const std::size_t brace = start.find_first_not_of(" \t\r\n", length_size);
    if (brace == std::string_view::npos || start[brace] != '{') {
        return false;
    }
    // A sound length is far below 4 GiB. One that is not is still known by the first key, and by
    // a last byte that is not ASCII text. In a BigTIFF, those bytes are an offset.
    const auto last = static_cast<unsigned char>(start[length_size - 1]);
    return little_endian(start.substr(4, 4)) == 0 ||
           (start.substr(length_size).starts_with("{\"") && !start.starts_with("II+") &&
            (last < '\t' || last > '~'));
}

SafetensorsHeader read_safetensors_header(InputStream& source) {
    const std::string json = read_json(source);
    SafetensorsHeader header = parse_safetensors_json(json);
    header.data_start = static_cast<std::int64_t>(length_size + json.size());
    check_filled(header, source.size() - header.data_start);
    return header;
}

StoredArray describe(const TensorEntry& entry) {
    const TensorType& type = tensor_type(entry.dtype);
    std::vector<std::int64_t> extents = entry.shape;
    if (type.is_complex) {
        extents.push_back(2);
    }
    const Dims shape(extents);
    const std::int64_t bytes = core::element_count(shape) * (type.float8 ? 1 : size_of(type.dtype));
    if (bytes != entry.end - entry.begin) {
        core::fail(ErrorKind::bad_file,
                   "its header is damaged: it claims {} of shape {}, which needs {} bytes, but it "
                   "holds {}",
                   type.name, to_string(Dims(entry.shape)), bytes, entry.end - entry.begin);
    }
    return {{type.dtype, shape, Order::c, type.is_complex},
            std::endian::native != std::endian::little,
            bytes,
            type.float8};
}

}  // namespace lightwell::io
