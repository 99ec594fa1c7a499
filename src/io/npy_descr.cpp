#include "io/npy_descr.hpp"

#include <algorithm>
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

/// Each kind and size, with NumPy's other words for it on 64-bit Linux. Those of NumPy 1 are here
/// too, as are those that are refused, so that the message can say what they hold.
constexpr std::array<std::pair<std::string_view, std::string_view>, 22> spellings{{
    {"b1", "? bool bool_ bool8"},
    {"i1", "b int8 byte"},
    {"u1", "B uint8 ubyte"},
    {"i2", "h int16 short"},
    {"u2", "H uint16 ushort"},
    {"i4", "i int32 intc"},
    {"u4", "I uint32 uintc"},
    {"i8", "l q n p int64 int int_ int0 intp long longlong"},
    {"u8", "L Q N P uint64 uint uint0 uintp ulong ulonglong"},
    {"f2", "e float16 half"},
    {"f4", "f float32 single"},
    {"f8", "d float64 float float_ double"},
    {"c8", "F complex64 csingle singlecomplex"},
    {"c16", "D complex128 complex complex_ cdouble cfloat"},
    {"f16", "g float128 longdouble longfloat"},
    {"c32", "G complex256 clongdouble clongfloat longcomplex"},
    {"O", "object object_ object0"},
    {"S", "a c bytes bytes_ bytes0 string_"},
    {"U", "T str str_ str0 unicode unicode_"},
    {"V", "void void0"},
    {"M", "datetime64"},
    {"m", "timedelta64"},
}};

/// The kind and the size, such as "f4", for a type without its byte order. Empty if it has neither.
std::string plain_code(std::string_view type) {
    const std::string word = fmt::format(" {} ", type.substr(0, type.find('[')));
    for (const auto& [code, words] : spellings) {
        if (type.find(' ') == std::string_view::npos &&
            fmt::format(" {} {} ", code, words).find(word) != std::string::npos) {
            return type.ends_with(']') && code.size() > 1 ? "" : std::string(code);
        }
    }
    if (type.size() < 2) {
        return "";
    }
    // NumPy reads the size as strtol does.
    std::string_view size = type.substr(std::min(type.find_first_not_of(' ', 1), type.size()));
    size.remove_prefix(size.starts_with('+') ? 1 : 0);
    if (size.empty() || size[0] < '0' || size[0] > '9') {
        return "";
    }
    size.remove_prefix(std::min(size.find_first_not_of('0'), size.size()));
    return fmt::format("{}{}", type[0] == 'a' ? 'S' : type[0], size);
}

/// Removes the byte order at the start of `type`. Returns it, or 0.
char take_order(std::string_view& type) {
    if (type.find_first_of("<>=|") != 0) {
        return 0;
    }
    const char order = type[0];
    type.remove_prefix(1);
    return order;
}

/// Removes a count of one for each element, as in "1f4", "()f4" or "(1,1)f4". Returns whether there
/// was one.
bool take_count(std::string_view& type) {
    const std::string_view count = type.substr(0, type.find_first_not_of("0123456789(), "));
    if (count.find_first_of("0123456789(") != 0) {
        return false;
    }
    if (count.find_first_of("023456789") != std::string_view::npos ||
        count.find("11") != std::string_view::npos) {
        refuse_records();
    }
    type.remove_prefix(count.size());
    type = type.substr(0, type.find_last_not_of(' ') + 1);
    return true;
}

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

void refuse_records() {
    core::fail(ErrorKind::bad_file,
               "it holds structured records; save one field as an array of its own");
}

ElementFormat parse_descr(std::string_view descr) {
    std::string_view type = descr;
    char order = take_order(type);
    if (take_count(type)) {
        const char second = take_order(type);
        order = second == 0 ? order : second;
    }
    if (type.find(',') != std::string_view::npos) {
        refuse_records();
    }
    const bool ordered = order == '<' || order == '>';
    const bool swapped = order == (std::endian::native == std::endian::little ? '>' : '<');
    const std::string code = plain_code(type);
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
    if ((code == "V2" && ordered) || type == "bfloat16") {
        return {DType::bfloat16, swapped};
    }
    core::fail(ErrorKind::bad_file, "its type {} holds {}", core::quote(descr),
               unsupported_contents(code));
}

}  // namespace lightwell::io
