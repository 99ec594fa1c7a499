#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lightwell/core/array.hpp>

namespace lightwell {

/// What a file says of an array, ahead of its data.
struct ArrayInfo {
    DType dtype =
        DType::float32;  ///< Floats of 8 bits are read as float32, which holds them exactly.
    Dims shape{};
    Order order = Order::c;
    /// The file holds complex64 or complex128. The shape then has an extra axis of 2, for the real
    /// and the imaginary part: its last in C order, and its first in Fortran order.
    bool is_complex = false;
};

/// A .npy file, or an archive: .npz or .safetensors. They are told apart by content. One thread at
/// a time.
///
/// A key names an array in an archive. Without one, the file must hold exactly one array; else, or
/// for a key that is not there, `invalid_argument` lists the keys.
class ArrayFile {
public:
    /// Reads an archive's directory, and no array. Throws `io`, `bad_file` or `too_large`.
    explicit ArrayFile(const std::filesystem::path& path);
    ~ArrayFile();
    ArrayFile(ArrayFile&& other) noexcept;
    ArrayFile& operator=(ArrayFile&& other) noexcept;

    /// In the archive's order. Empty for a .npy file.
    [[nodiscard]] const std::vector<std::string>& keys() const;

    /// Reads the array's header, and checks it against the size of the file.
    /// Throws `bad_file`, `too_large`, `io` or `invalid_argument`.
    [[nodiscard]] ArrayInfo info(std::optional<std::string_view> key = {}) const;

    /// The array in host memory, in the file's order of axes and the machine's order of bytes.
    /// Throws what `info` does, and `out_of_memory`.
    [[nodiscard]] Array read(std::optional<std::string_view> key = {}) const;

    /// As `read`, for the slice at `index` along the array's first axes, which it then lacks. The
    /// parts of complex numbers count as no axis. It needs memory only for that slice, but must
    /// pass through the rest of a compressed array, or of one in Fortran order, and does not check
    /// an archive's CRC. Throws `invalid_argument` if there is no such slice.
    [[nodiscard]] Array read_slice(const Dims& index,
                                   std::optional<std::string_view> key = {}) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace lightwell
