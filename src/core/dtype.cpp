#include <lightwell/core/dtype.hpp>

#include <array>

#include "core/errors.hpp"

namespace lightwell {
namespace {

struct Description {
    std::string_view name;
    std::int64_t size;
};

const Description& describe(DType dtype) {
    static constexpr std::array<Description, 13> table{{
        {"bool", 1},
        {"int8", 1},
        {"uint8", 1},
        {"int16", 2},
        {"uint16", 2},
        {"int32", 4},
        {"uint32", 4},
        {"int64", 8},
        {"uint64", 8},
        {"float16", 2},
        {"bfloat16", 2},
        {"float32", 4},
        {"float64", 8},
    }};
    const auto index = static_cast<std::size_t>(dtype);
    if (index >= table.size()) {
        core::fail(ErrorKind::invalid_argument, "{} is not an element type", index);
    }
    return table[index];
}

}  // namespace

std::int64_t size_of(DType dtype) {
    return describe(dtype).size;
}

std::string_view to_string(DType dtype) {
    return describe(dtype).name;
}

}  // namespace lightwell
