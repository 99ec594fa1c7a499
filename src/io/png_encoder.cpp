// libpng deflates a picture as one stream, on one thread. Here strips of rows are deflated apart,
// each up to a byte's edge, so that end to end they still make one stream.

#include "io/png_encoder.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "kernel/interruption.hpp"
#include "kernel/parallel.hpp"
#include "kernel/portable.hpp"

namespace lightwell::io {
namespace {

constexpr std::int64_t png_pixel_bytes = 4;
/// Within what zlib counts, and what a chunk holds.
constexpr std::size_t longest_png_piece = std::size_t{1} << 30;

/// What each byte is stored as the difference from, by PNG's numbers.
enum class RowFilter : std::uint8_t { none, left, above };
constexpr std::array row_filters{RowFilter::none, RowFilter::left, RowFilter::above};

struct StripMethod {
    RowFilter filter = RowFilter::none;
    int level = 1;  ///< zlib's, as is the strategy.
    int strategy = Z_DEFAULT_STRATEGY;
};

[[noreturn]] void fail_to_encode_png() {
    core::fail(ErrorKind::out_of_memory, "out of memory: cannot encode the PNG");
}

std::string big_endian_word(std::uint64_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
            static_cast<char>(value >> 8), static_cast<char>(value)};
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
    constexpr std::size_t framing = 12;
    file.reserve(file.size() + data.size() + framing);
    file += big_endian_word(data.size());
    const std::size_t start = file.size();
    file.append(type).append(data);
    file += big_endian_word(
        crc32_z(0, reinterpret_cast<const Bytef*>(file.data() + start), file.size() - start));
}

/// Deflate's blocks, of which none is marked as the last.
std::string deflated(std::span<Bytef> bytes, const StripMethod& method) {
    constexpr int usual_memory = 8;
    z_stream stream{};
    if (deflateInit2(&stream, method.level, Z_DEFLATED, -MAX_WBITS, usual_memory,
                     method.strategy) != Z_OK) {
        fail_to_encode_png();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, deflateEnd);
    std::string result;
    std::vector<char> buffer(std::size_t{1} << 16);
    while (!bytes.empty()) {
        stream.next_in = bytes.data();
        stream.avail_in = static_cast<uInt>(std::min(bytes.size(), longest_png_piece));
        bytes = bytes.subspan(stream.avail_in);
        do {
            stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
            stream.avail_out = static_cast<uInt>(buffer.size());
            // It fails only for lack of anything to do.
            (void)deflate(&stream, Z_SYNC_FLUSH);
            result.append(buffer.data(), buffer.size() - stream.avail_out);
        } while (stream.avail_out == 0);
    }
    return result;
}

/// A row's bytes: in place, or packed into `spare`.
const Bytef* packed_row(const ArrayView& rgba, std::int64_t y, std::vector<Bytef>& spare) {
    const auto* start = static_cast<const Bytef*>(rgba.data) + y * rgba.strides[0];
    if (rgba.strides[1] == png_pixel_bytes && rgba.strides[2] == 1) {
        return start;
    }
    spare.resize(rgba.shape[1] * png_pixel_bytes);
    for (std::int64_t index = 0; index < std::ssize(spare); ++index) {
        spare[index] = start[index / png_pixel_bytes * rgba.strides[1] +
                             index % png_pixel_bytes * rgba.strides[2]];
    }
    return spare.data();
}

void subtract_bytes(const Bytef* from, const Bytef* other, std::int64_t count, Bytef* result) {
    for (std::int64_t index = 0; index < count; ++index) {
        result[index] = static_cast<Bytef>(from[index] - other[index]);
    }
}

/// Each row follows its filter's number. What lies outside the picture counts as zero.
std::vector<Bytef> filtered_rows(const ArrayView& rgba, std::int64_t first, std::int64_t count,
                                 RowFilter filter) {
    const std::int64_t length = rgba.shape[1] * png_pixel_bytes;
    std::vector<Bytef> rows(count * (length + 1));
    std::vector<Bytef> spare;
    std::vector<Bytef> spare_above;
    Bytef* next = rows.data();
    for (std::int64_t y = first; y < first + count; ++y, next += length) {
        *next++ = static_cast<Bytef>(filter);
        const Bytef* row = packed_row(rgba, y, spare);
        if (filter == RowFilter::left) {
            std::memcpy(next, row, png_pixel_bytes);
            subtract_bytes(row + png_pixel_bytes, row, length - png_pixel_bytes,
                           next + png_pixel_bytes);
        } else if (filter == RowFilter::above && y > 0) {
            subtract_bytes(row, packed_row(rgba, y - 1, spare_above), length, next);
        } else {
            std::memcpy(next, row, length);
        }
    }
    return rows;
}

/// Tries the filters on about one row. The usual guess, from the sizes of the differences, misses
/// that a colormap's few colours do far better with none.
StripMethod choose_method(const ArrayView& rgba, std::int64_t first, std::int64_t count) {
    const auto tried = kernel::ceil_div<std::int64_t>(count, 36);
    StripMethod best;
    std::vector<Bytef> best_rows;
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const RowFilter filter : row_filters) {
        std::vector<Bytef> rows = filtered_rows(rgba, first + (count - tried) / 2, tried, filter);
        if (const std::size_t size = deflated(rows, {filter}).size(); size < least) {
            least = size;
            best.filter = filter;
            best_rows = std::move(rows);
        }
    }
    if (least < best_rows.size() / 32) {
        // Plain areas are quick at any level, and this is the first that stores their runs well.
        best.level = 4;
    } else if (least > best_rows.size() * 5 / 6) {
        // Pure noise is the slowest to deflate and gains the least, so it is stored as it is.
        best = {.level = 0};
    } else if (const StripMethod runs{best.filter, 1, Z_RLE};
               least > best_rows.size() / 2 && deflated(best_rows, runs).size() <= least) {
        // In a photograph's grain, the search for repeats takes most of the time, and finds none.
        best = runs;
    }
    return best;
}

struct PngStrip {
    std::string chunks;
    uLong checksum = 0;  ///< Of the `length` bytes that they inflate to.
    std::int64_t length = 0;
};

PngStrip encode_strip(const ArrayView& rgba, std::int64_t first, std::int64_t count) {
    const StripMethod method = choose_method(rgba, first, count);
    std::vector<Bytef> rows = filtered_rows(rgba, first, count, method.filter);
    PngStrip strip{{}, adler32_z(1, rows.data(), rows.size()), std::ssize(rows)};
    std::string data = deflated(rows, method);
    // The chunk can then have this memory, which needs no fresh pages.
    rows = std::vector<Bytef>();
    if (first == 0) {
        // A zlib stream starts by naming deflate, with a window of 32 KiB.
        data.insert(0, "\x78\x01");
    }
    for (std::size_t at = 0; at < data.size(); at += longest_png_piece) {
        append_png_chunk(strip.chunks, "IDAT",
                         std::string_view(data).substr(at, longest_png_piece));
    }
    return strip;
}

/// Returns the checksum of them all.
uLong stream_strips(const ArrayView& rgba, PngThreads threads,
                    const std::function<void(std::string_view)>& output) {
    constexpr std::int64_t strip_bytes = 1 << 18;
    const std::int64_t height = rgba.shape[0];
    const std::int64_t rows =
        std::max<std::int64_t>(strip_bytes / (rgba.shape[1] * png_pixel_bytes), 12);
    // A batch at a time, so that a vast picture is never held twice.
    const std::int64_t batch = threads == PngThreads::all ? 16 * kernel::thread_count() : 1;
    const kernel::Interruptible never(nullptr);
    const std::thread::id caller = std::this_thread::get_id();
    uLong checksum = 1;
    for (std::int64_t top = 0; top < height; top += batch * rows) {
        const std::int64_t count = std::min(batch, kernel::ceil_div(height - top, rows));
        std::vector<PngStrip> strips(count);
        std::vector<std::atomic<bool>> are_done(count);
        std::atomic<std::int64_t> begun = 0;
        std::int64_t given = 0;
        const auto give_those_done = [&] {
            for (; given < count && are_done[given]; ++given) {
                const PngStrip strip = std::move(strips[given]);
                output(strip.chunks);
                checksum = adler32_combine(checksum, strip.checksum, strip.length);
            }
        };
        // Writing takes as long as encoding, so the caller writes while the others go on.
        kernel::parallel_for(count, strip_bytes, [&](auto /*begin*/, auto /*end*/) {
            for (std::int64_t index = 0; (index = begun++) < count;) {
                const std::int64_t first = top + index * rows;
                strips[index] = encode_strip(rgba, first, std::min(rows, height - first));
                are_done[index] = true;
                if (std::this_thread::get_id() == caller) {
                    give_those_done();
                }
            }
        });
        give_those_done();
    }
    return checksum;
}

}  // namespace

void stream_png(const ArrayView& rgba, PngThreads threads,
                const std::function<void(std::string_view)>& output) {
    using namespace std::string_literals;
    try {
        std::string start = "\x89PNG\r\n\x1A\n";
        // 8 bits a channel, RGBA, and no interlacing.
        append_png_chunk(
            start, "IHDR",
            big_endian_word(rgba.shape[1]) + big_endian_word(rgba.shape[0]) + "\x08\x06\0\0\0"s);
        output(start);
        const uLong checksum = stream_strips(rgba, threads, output);
        std::string end;
        // An empty block is the last.
        append_png_chunk(end, "IDAT", "\x03\0"s + big_endian_word(checksum));
        append_png_chunk(end, "IEND", "");
        output(end);
    } catch (const std::bad_alloc&) {
        fail_to_encode_png();
    }
}

}  // namespace lightwell::io
