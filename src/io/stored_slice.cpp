#include "io/stored_slice.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/errors.hpp"

namespace lightwell::io {
namespace {

/// Bytes that lie in runs of one length, at even distances.
struct ByteRuns {
    std::int64_t first;
    std::int64_t length;
    std::int64_t period;
    std::int64_t count;
};

/// Those runs of another stream, one after the other.
class RunStream final : public InputStream {
public:
    RunStream(std::unique_ptr<InputStream> source, const ByteRuns& runs)
        : source_(std::move(source)), runs_(runs), gap_(runs.first) {}

    [[nodiscard]] std::int64_t size() const override { return runs_.length * runs_.count; }

    void read(std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            pass(std::exchange(gap_, 0));
            const std::int64_t part = std::min(std::ssize(bytes), runs_.length - read_of_run_);
            // Runs that lie close are not worth a call each.
            const std::int64_t together =
                read_of_run_ > 0 || runs_.period > 4096
                    ? 0
                    : std::min(std::ssize(bytes) / runs_.length, block_size / runs_.period);
            if (together > 1) {
                gather(bytes.data(), together);
            } else {
                source_->read(bytes.first(part));
                read_of_run_ = (read_of_run_ + part) % runs_.length;
            }
            bytes = bytes.subspan(together > 1 ? together * runs_.length : part);
            gap_ = read_of_run_ == 0 ? runs_.period - runs_.length : 0;
        }
    }

private:
    static constexpr std::int64_t block_size = 1 << 20;

    std::span<const std::byte> read_block(std::int64_t bytes) {
        block_.resize(bytes);
        source_->read(block_);
        return block_;
    }

    void pass(std::int64_t bytes) {
        if (bytes > 0 && !source_->seek_past(bytes)) {
            for (; bytes > 0; bytes -= block_size) {
                read_block(std::min(bytes, block_size));
            }
        }
    }

    void gather(std::byte* to, std::int64_t count) {
        const auto block = read_block((count - 1) * runs_.period + runs_.length);
        for (std::int64_t run = 0; run < count; ++run) {
            std::memcpy(to + run * runs_.length, &block[run * runs_.period], runs_.length);
        }
    }

    std::unique_ptr<InputStream> source_;
    ByteRuns runs_;
    std::int64_t gap_;  ///< Before the next byte that is wanted.
    std::int64_t read_of_run_ = 0;
    std::vector<std::byte> block_;
};

}  // namespace

OpenArray slice_of(OpenArray whole, const Dims& index) {
    StoredArray stored = whole.stored;
    const ArrayInfo& info = whole.stored.info;
    const bool is_fortran = info.order == Order::fortran;
    const int first_axis = info.is_complex && is_fortran ? 1 : 0;
    const int count = index.rank();
    bool is_there = count <= info.shape.rank() - (info.is_complex ? 1 : 0);
    std::int64_t slices = 1;
    std::int64_t number = 0;
    for (int step = 0; is_there && step < count; ++step) {
        const int axis = is_fortran ? count - 1 - step : step;
        const std::int64_t length = info.shape[first_axis + axis];
        is_there = index[axis] >= 0 && index[axis] < length;
        slices *= length;
        number = is_there ? number * length + index[axis] : 0;
    }
    if (!is_there) {
        core::fail(ErrorKind::invalid_argument, "it has no slice at {}", to_string(index));
    }
    std::vector<std::int64_t> shape(info.shape.begin(), info.shape.end());
    shape.erase(shape.begin() + first_axis, shape.begin() + first_axis + count);
    stored.info.shape = Dims(shape);
    stored.data_bytes /= slices;

    // In Fortran order the first axes are the fastest, so a slice is one element in every so many.
    const std::int64_t element = (stored.float8 ? 1 : size_of(info.dtype)) * (first_axis + 1);
    const std::int64_t length = is_fortran ? element : std::max<std::int64_t>(stored.data_bytes, 1);
    const ByteRuns runs{number * length, length, slices * length, stored.data_bytes / length};
    return {stored, std::make_unique<RunStream>(std::move(whole.data), runs)};
}

}  // namespace lightwell::io
