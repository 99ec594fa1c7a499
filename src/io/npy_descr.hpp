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

/// The meaning of a header's `descr`, in any of NumPy's spellings, such as "<f4", "<f" or
/// "float32". Throws `bad_file` for a type that is not supported.
[[nodiscard]] ElementFormat parse_descr(std::string_view descr);

/// Throws `bad_file`, for a type whose elements each hold several values.
[[noreturn]] void refuse_records();

/// The reverse of `parse_descr`, in the machine's order of bytes.
[[nodiscard]] std::string descr_of(DType dtype);

}  // namespace lightwell::io
