#include <lightwell/io/png.hpp>

#include <png.h>
#include <strings.h>

#include <csetjmp>
#include <exception>
#include <functional>
#include <vector>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "io/encode.hpp"
#include "io/output_file.hpp"

namespace lightwell {
namespace {

constexpr std::int64_t channels = 4;

ArrayView checked_picture(const ArrayView& rgba) {
    const ArrayView view = core::checked(rgba);
    if (view.dtype != DType::uint8 || view.shape.rank() != 3 || view.shape[2] != channels ||
        view.shape[0] == 0 || view.shape[1] == 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a PNG needs uint8 of shape (height, width, 4) with at least one pixel, not {} "
                   "of shape {}",
                   to_string(view.dtype), to_string(view.shape));
    }
    if (view.stream.kind() != DeviceKind::cpu) {
        core::fail(ErrorKind::invalid_argument, "a PNG is written from host memory, not CUDA's");
    }
    if (view.shape[0] > PNG_UINT_31_MAX || view.shape[1] > PNG_UINT_31_MAX) {
        core::fail(ErrorKind::too_large, "the shape {} is past PNG's limit of 2^31 - 1 a side",
                   to_string(view.shape));
    }
    return view;
}

/// libpng reports errors by `longjmp`, so no frame that it may unwind holds an object with a
/// destructor, and exceptions wait in `failure_` until it has returned.
class Encoder {
public:
    using Output = std::function<void(std::span<const std::byte>)>;

    Encoder(const ArrayView& picture, Output output)
        : output_(std::move(output)), picture_(picture) {
        if (picture.strides[1] != channels || picture.strides[2] != 1) {
            packed_row_.resize(picture.shape[1] * channels);
        }
        png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
        info_ = png_create_info_struct(png_);
    }
    ~Encoder() { png_destroy_write_struct(&png_, &info_); }
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;

    void run() {
        if (info_ == nullptr) {
            core::fail(ErrorKind::out_of_memory, "out of memory: cannot start the PNG encoder");
        }
        if (setjmp(png_jmpbuf(png_)) != 0) {  // NOLINT(cert-err52-cpp): libpng's only way
            std::rethrow_exception(failure_);
        }
        encode();
    }

private:
    void encode() {
        png_set_write_fn(png_, this, on_write, [](png_structp) {});
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        // One filter and the lowest level: several times quicker than the defaults.
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
        png_set_compression_level(png_, 1);
        png_set_compression_buffer_size(png_, std::size_t{1} << 18);
        png_set_IHDR(png_, info_, static_cast<png_uint_32>(picture_.shape[1]),
                     static_cast<png_uint_32>(picture_.shape[0]), 8, PNG_COLOR_TYPE_RGBA,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(png_, info_);
        for (std::int64_t y = 0; y < picture_.shape[0]; ++y) {
            png_write_row(png_, row(y));
        }
        png_write_end(png_, nullptr);
    }

    const png_byte* row(std::int64_t y) {
        const auto* start = static_cast<const png_byte*>(picture_.data) + y * picture_.strides[0];
        for (std::int64_t index = 0; index < std::ssize(packed_row_); ++index) {
            packed_row_[index] = start[index / channels * picture_.strides[1] +
                                       index % channels * picture_.strides[2]];
        }
        return packed_row_.empty() ? start : packed_row_.data();
    }

    template <class Action>
    bool attempt(Action action) noexcept {
        try {
            action();
        } catch (...) {
            failure_ = std::current_exception();
        }
        return !failure_;
    }

    static void on_write(png_structp png, png_bytep data, std::size_t size) {
        auto& self = *static_cast<Encoder*>(png_get_io_ptr(png));
        if (!self.attempt([&] { self.output_(std::as_bytes(std::span(data, size))); })) {
            png_longjmp(png, 1);
        }
    }

    static void on_error(png_structp png, png_const_charp message) {
        // The arguments were checked, which leaves libpng only its allocations to fail on.
        static_cast<Encoder*>(png_get_error_ptr(png))->attempt([&] {
            core::fail(ErrorKind::out_of_memory, "cannot encode the PNG: {}", message);
        });
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp /*png*/, png_const_charp message) { core::warn(message); }

    Output output_;
    ArrayView picture_;
    std::vector<png_byte> packed_row_;
    std::exception_ptr failure_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
};

}  // namespace

void write_png(const std::filesystem::path& path, const ArrayView& rgba) {
    const core::TraceRange range("write_png");
    const ArrayView picture = checked_picture(rgba);
    for (const char* other : {".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".pdf",
                              ".svg", ".eps", ".mp4", ".webm", ".npy", ".npz"}) {
        if (strcasecmp(path.extension().c_str(), other) == 0) {
            core::fail(ErrorKind::invalid_argument,
                       "a picture is saved as PNG, and {} names another format",
                       core::quote(path.native()));
        }
    }
    io::OutputFile file(path);
    Encoder(picture, [&](std::span<const std::byte> bytes) { file.write(bytes); }).run();
    file.commit();
}

std::string io::encode_png(const ArrayView& rgba) {
    const core::TraceRange range("encode_png");
    std::string all;
    Encoder(checked_picture(rgba), [&](std::span<const std::byte> bytes) {
        all.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }).run();
    return all;
}

}  // namespace lightwell
