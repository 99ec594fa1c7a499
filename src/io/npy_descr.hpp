#pragma once

#include <string>
#include <string_view>

#include <lightwell/core/dtype.hpp>

namespace lightwell::io {

struct ElementFormat {
    DType dtype = DType::float32;
    bool swapped = false;
    bool is_complex = false;  ///< An element is a pair of `dtype`.
};

/// The meaning of a header's `descr`, such as "<f4". Throws `bad_file` for any other type.
[[nodiscard]] ElementFormat parse_descr(std::string_view descr);

/// The reverse, in the machine's order of bytes.
[[nodiscard]] std::string descr_of(DType dtype);

}  // namespace lightwell::io
