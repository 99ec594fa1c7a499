#include "io/zip_file.hpp"

#include <zip.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/host_memory.hpp"

namespace lightwell::io {
namespace {

/// Deflate spends at least 2 bits on a run of at most 258 bytes.
constexpr std::uint64_t best_deflate_ratio = 1032;
/// A claim of up to this many times a member's bytes on disk, or of up to `modest_claim`, is taken
/// on trust. Even then, memory is only touched as the data arrives.
constexpr std::int64_t modest_ratio = 4;
constexpr std::int64_t modest_claim = std::int64_t{32} << 20;

[[noreturn]] void report(int code) {
    switch (code) {
        case ZIP_ER_MEMORY: core::fail(ErrorKind::out_of_memory, "out of memory in the ZIP reader");
        case ZIP_ER_NOZIP:
            core::fail(ErrorKind::bad_file, "the archive is truncated: it has no ZIP directory");
        case ZIP_ER_CRC:
            core::fail(ErrorKind::bad_file, "the archive is damaged: the data fails its CRC check");
        case ZIP_ER_ZLIB:
            core::fail(ErrorKind::bad_file, "the archive is damaged: the data does not inflate");
        default: break;
    }
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (code == ZIP_ER_READ) {
        throw Error(ErrorKind::io, reason);
    }
    core::fail(ErrorKind::bad_file, "the archive is damaged: {}", reason);
}

[[noreturn]] void report(zip_t* archive) {
    report(zip_error_code_zip(zip_get_error(archive)));
}

zip_stat_t entry_at(zip_t* archive, std::size_t index) {
    zip_stat_t entry;
    if (zip_stat_index(archive, index, 0, &entry) != 0) {
        report(archive);
    }
    return entry;
}

void check_entry(const zip_stat_t& entry, std::int64_t file_size) {
    if (entry.encryption_method != ZIP_EM_NONE) {
        core::fail(ErrorKind::bad_file, "it is encrypted");
    }
    if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE) {
        core::fail(ErrorKind::bad_file, "its ZIP compression method is {}, not stored or deflated",
                   entry.comp_method);
    }
    const std::uint64_t ratio = entry.comp_method == ZIP_CM_STORE ? 1 : best_deflate_ratio;
    if (entry.comp_size > static_cast<std::uint64_t>(file_size) ||
        entry.size > entry.comp_size * ratio) {
        core::fail(ErrorKind::bad_file,
                   "the archive is damaged: its entry claims {} bytes, more than it holds",
                   std::max(entry.size, entry.comp_size));
    }
}

class Member final : public InputStream {
public:
    Member(zip_t* archive, const zip_stat_t& entry)
        : archive_(archive), entry_(entry), file_(zip_fopen_index(archive, entry.index, 0)) {
        if (file_ == nullptr) {
            report(archive);
        }
    }
    ~Member() override { zip_fclose(file_); }

    [[nodiscard]] std::int64_t size() const override {
        return static_cast<std::int64_t>(entry_.size);
    }

    void read(std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            const std::int64_t count = read_some(bytes);
            if (count == 0) {
                ended_early();
            }
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        }
        // libzip compares the CRC only when a read meets the end.
        std::byte extra{};
        if (position_ == size() && read_some({&extra, 1}) != 0) {
            core::fail(ErrorKind::bad_file,
                       "the archive is damaged: it holds more than its entry claims");
        }
    }

    bool seek_past(std::int64_t bytes) override {
        if (entry_.comp_method != ZIP_CM_STORE) {
            return false;
        }
        if (zip_fseek(file_, bytes, SEEK_CUR) != 0) {
            report(zip_error_code_zip(zip_file_get_error(file_)));
        }
        position_ += bytes;
        return true;
    }

    void vouch_for(std::int64_t bytes) override {
        // The CRC covers the whole member, and the surplus could take any time to inflate.
        if (const std::int64_t surplus = size() - position_ - bytes; surplus > 0) {
            core::fail(ErrorKind::bad_file,
                       "the archive is damaged: its entry claims {} more than the array has",
                       core::format_bytes(surplus));
        }
        if (size() > modest_claim &&
            size() / modest_ratio > static_cast<std::int64_t>(entry_.comp_size)) {
            // A rehearsal, which is quick because the data is so repetitive. It would still take
            // long for an array that cannot fit, so ask for that early, and touch nothing.
            Member rehearsal(archive_, entry_);
            rehearsal.skip(modest_claim);
            core::free_host(core::allocate_host(bytes));
            rehearsal.skip(size() - modest_claim);
        }
    }

private:
    std::int64_t read_some(std::span<std::byte> bytes) {
        const std::int64_t count = zip_fread(file_, bytes.data(), bytes.size());
        if (count < 0) {
            const int code = zip_error_code_zip(zip_file_get_error(file_));
            // At the end of the data, libzip finds fault with the CRC or the length.
            if ((code == ZIP_ER_CRC || code == ZIP_ER_INCONS) && position_ < size()) {
                ended_early();
            }
            report(code);
        }
        position_ += count;
        return count;
    }

    void skip(std::int64_t bytes) {
        std::vector<std::byte> buffer(std::size_t{256} << 10);
        for (; bytes > 0; bytes -= std::ssize(buffer)) {
            read(std::span(buffer).first(std::min(bytes, std::ssize(buffer))));
        }
    }

    [[noreturn]] void ended_early() const {
        core::fail(ErrorKind::bad_file,
                   "the archive is damaged: its entry claims {} bytes, more than it holds", size());
    }

    zip_t* archive_;
    zip_stat_t entry_;
    zip_file_t* file_;
    std::int64_t position_ = 0;
};

zip_t* open_archive(const InputFile& file) {
    FileDescriptor descriptor = file.duplicate();
    int code = ZIP_ER_OK;
    zip_t* archive = zip_fdopen(descriptor.get(), 0, &code);
    if (archive == nullptr) {
        report(code);
    }
    descriptor.release();  // libzip closes it on success.
    return archive;
}

}  // namespace

ZipFile::ZipFile(const InputFile& file)
    : archive_(open_archive(file), zip_discard),
      file_size_(file.size()),
      unseen_bytes_(file.size()) {
    const std::int64_t count = zip_get_num_entries(archive_.get(), 0);
    for (std::int64_t index = 0; index < count; ++index) {
        const char* name = zip_get_name(archive_.get(), index, ZIP_FL_ENC_GUESS);
        if (name == nullptr) {
            report(archive_.get());
        }
        names_.emplace_back(name);
    }
}

std::unique_ptr<InputStream> ZipFile::open(std::size_t index) const {
    const zip_stat_t entry = entry_at(archive_.get(), index);
    check_entry(entry, file_size_);
    return std::make_unique<Member>(archive_.get(), entry);
}

std::optional<std::string> ZipFile::peek(std::size_t index, std::int64_t count) {
    const zip_stat_t entry = entry_at(archive_.get(), index);
    if (entry.size == 0) {
        return "";
    }
    // Members that overlap could have the same bytes inflated for each of them.
    if (entry.comp_size > unseen_bytes_) {
        return {};
    }
    unseen_bytes_ -= entry.comp_size;
    try {
        const auto member = open(index);
        return member->take(std::min(count, member->size()));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::bad_file) {
            throw;
        }
        return {};
    }
}

}  // namespace lightwell::io
