#include "io/npy_descr.hpp"

#include <array>
#include <bit>
#include <utility>

#include "core/errors.hpp"

namespace lightwell::io {
namespace {

constexpr std::array<std::pair<std::string_view, DType>, 12> codes{{
    {"b1", DType::boolean},
    {"i1", DType::int8},
    {"u1", DType::uint8},
    {"i2", DType::int16},
    {"u2", DType::uint16},
    {"i4", DType::int32},
    {"u4", DType::uint32},
    {"i8", DType::int64},
    {"u8", DType::uint64},
    {"f2", DType::float16},
    {"f4", DType::float32},
    {"f8", DType::float64},
}};

std::string_view unsupported_contents(std::string_view code) {
    switch (code.empty() ? '\0' : code.front()) {
        case 'O': return "pickled Python objects, which are never loaded";
        case 'c': return "complex numbers of an unsupported size; convert them to complex128";
        case 'S':
        case 'U': return "strings, not numbers";
        case 'M': return "dates, not numbers";
        case 'm': return "time spans, not numbers";
        case 'V': return "raw bytes of no stated type; convert them to float32";
        case 'f': return "floats of an unsupported size; convert them to float32 or float64";
        default: return "an unknown element type";
    }
}

}  // namespace

std::string descr_of(DType dtype) {
    const char order = std::endian::native == std::endian::little ? '<' : '>';
    for (const auto& [code, known] : codes) {
        if (dtype == known) {
            return fmt::format("{}{}", size_of(dtype) > 1 ? order : '|', code);
        }
    }
    return fmt::format("{}V2", order);  // bfloat16, as ml_dtypes writes it.
}

ElementFormat parse_descr(std::string_view descr) {
    const bool ordered = descr.starts_with('<') || descr.starts_with('>');
    const bool swapped = descr.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    const std::string_view code =
        descr.substr(ordered || descr.starts_with('|') || descr.starts_with('=') ? 1 : 0);
    for (const auto& [known, dtype] : codes) {
        if (code == known) {
            return {dtype, swapped && size_of(dtype) > 1};
        }
    }
    if (code == "c8" || code == "c16") {
        return {code == "c8" ? DType::float32 : DType::float64, swapped, true};
    }
    // NumPy gives raw bytes no byte order ("|V2"). Two bytes with one come from an extension type,
    // and the only such type in ml_dtypes, which JAX and TensorFlow use, is bfloat16.
    if (code == "V2" && ordered) {
        return {DType::bfloat16, swapped};
    }
    core::fail(ErrorKind::bad_file, "its type {} holds {}", core::quote(descr),
               unsupported_contents(code));
}

}  // namespace lightwell::io
