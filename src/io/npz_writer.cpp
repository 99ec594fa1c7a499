#include <zlib.h>

#include <algorithm>
#include <set>
#include <vector>

#include <lightwell/io/npz.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/queue.hpp"
#include "core/trace.hpp"
#include "io/npy_descr.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"

// libzip wants to seek in what it writes, which a pipe does not allow. Members are stored, and
// always have Zip64's fields, so that large and small archives take the same path.

namespace lightwell {
namespace {

using Bytes = std::span<const std::byte>;

/// Little-endian fields, as ZIP and .npy have them.
class Record {
public:
    Record& put(int size, std::uint64_t value) {
        for (int index = 0; index < size; ++index) {
            text_ += static_cast<char>(value >> (8 * index));
        }
        return *this;
    }
    Record& put(std::string_view text) {
        text_ += text;
        return *this;
    }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] Bytes bytes() const { return std::as_bytes(std::span(text_)); }

private:
    std::string text_;
};

constexpr std::uint64_t see_zip64 = ~std::uint64_t{0};
constexpr int zip64_version = 45;

Record npy_header(const ArrayView& array) {
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}",
                                   io::descr_of(array.dtype), to_string(array.shape));
    constexpr std::size_t alignment = 64;
    text.append(alignment - 1 - (io::npy_magic.size() + 4 + text.size()) % alignment, ' ') += '\n';
    return Record().put(io::npy_magic).put(2, 1).put(2, text.size()).put(text);
}

/// Gives `take` a checked view's bytes in C order, a piece at a time.
template <class Take>
void for_each_piece(const ArrayView& array, Take take) {
    const std::int64_t count = core::element_count(array.shape);
    std::int64_t run = size_of(array.dtype);
    int outer_rank = array.shape.rank();
    for (; outer_rank > 0 && count > 0; --outer_rank) {
        const int axis = outer_rank - 1;
        if (array.shape[axis] != 1 && array.strides[axis] != run) {
            break;
        }
        run *= array.shape[axis];
    }
    constexpr std::int64_t piece_size = 1 << 16;
    std::vector<std::byte> gathered;
    for (std::int64_t index = 0; index < count / (run / size_of(array.dtype)); ++index) {
        const auto* start = static_cast<const std::byte*>(array.data);
        std::int64_t rest = index;
        for (int axis = outer_rank - 1; axis >= 0; rest /= array.shape[axis--]) {
            start += rest % array.shape[axis] * array.strides[axis];
        }
        if (run >= piece_size) {
            take(Bytes(start, run));
            continue;
        }
        gathered.insert(gathered.end(), start, start + run);
        if (std::ssize(gathered) >= piece_size) {
            take(Bytes(gathered));
            gathered.clear();
        }
    }
    if (!gathered.empty()) {
        take(Bytes(gathered));
    }
}

std::vector<KeyedArray> checked_members(std::span<const KeyedArray> arrays) {
    if (arrays.empty()) {
        core::fail(ErrorKind::invalid_argument, "an .npz archive needs at least one array");
    }
    constexpr std::size_t longest_key = 65531;
    std::vector<KeyedArray> members;
    std::set<std::string_view> keys;
    for (const auto& [key, array] : arrays) {
        if (key.empty() || key.size() > longest_key || key.find('\0') != std::string::npos) {
            core::fail(ErrorKind::invalid_argument,
                       "a key has 1 to {} bytes and no zero byte, unlike {}", longest_key,
                       core::quote(key));
        }
        if (!keys.insert(key).second) {
            core::fail(ErrorKind::invalid_argument, "two arrays have the key {}", core::quote(key));
        }
        members.push_back({key + ".npy", core::checked(array)});
        if (core::Queue::of(members.back().array).is_cuda()) {
            core::fail(ErrorKind::invalid_argument,
                       "the array {} is on a GPU; copy it to the host to write it",
                       core::quote(key));
        }
    }
    return members;
}

/// Writes a member that starts at `offset`, and adds it to the directory. Returns its length.
std::uint64_t write_member(io::OutputFile& file, const KeyedArray& member, std::uint64_t offset,
                           Record& directory) {
    const Record header = npy_header(member.array);
    std::uint64_t size = 0;
    uLong crc = 0;
    const auto account = [&](Bytes bytes) {
        size += bytes.size();
        crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    };
    account(header.bytes());
    for_each_piece(member.array, account);

    constexpr int name_is_utf8 = 1 << 11;
    constexpr int first_day_of_1980 = 0x21;
    Record facts;
    facts.put(2, zip64_version).put(2, name_is_utf8).put(4, 0).put(2, first_day_of_1980);
    facts.put(4, crc).put(8, see_zip64).put(2, member.key.size());
    Record local;
    local.put("PK\x03\x04").put(facts.text()).put(2, 20).put(member.key);
    local.put(2, 1).put(2, 16).put(8, size).put(8, size);
    directory.put("PK\x01\x02").put(2, zip64_version).put(facts.text()).put(2, 28);
    directory.put(6, 0).put(4, 0).put(4, see_zip64).put(member.key);
    directory.put(2, 1).put(2, 24).put(8, size).put(8, size).put(8, offset);

    file.write(local.bytes());
    file.write(header.bytes());
    for_each_piece(member.array, [&](Bytes bytes) { file.write(bytes); });
    return local.bytes().size() + size;
}

Record directory_end(std::uint64_t count, std::uint64_t offset, std::uint64_t size) {
    const auto capped = [](std::uint64_t value, int bits) {
        return std::min(value, (std::uint64_t{1} << bits) - 1);
    };
    Record end;
    end.put("PK\x06\x06").put(8, 44).put(2, zip64_version).put(2, zip64_version).put(8, 0);
    end.put(8, count).put(8, count).put(8, size).put(8, offset);
    end.put("PK\x06\x07").put(4, 0).put(8, offset + size).put(4, 1);
    end.put("PK\x05\x06").put(4, 0).put(2, capped(count, 16)).put(2, capped(count, 16));
    return end.put(4, capped(size, 32)).put(4, capped(offset, 32)).put(2, 0);
}

}  // namespace

void write_npz(const std::filesystem::path& path, std::span<const KeyedArray> arrays) {
    const core::TraceRange range("write_npz");
    const std::vector<KeyedArray> members = checked_members(arrays);
    io::OutputFile file(path);
    Record directory;
    std::uint64_t offset = 0;
    for (const KeyedArray& member : members) {
        offset += write_member(file, member, offset, directory);
    }
    file.write(directory.bytes());
    file.write(directory_end(members.size(), offset, directory.bytes().size()).bytes());
    file.commit();
}

}  // namespace lightwell
