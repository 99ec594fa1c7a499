#include <lightwell/io/array_file.hpp>

#include <algorithm>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "io/foreign_file.hpp"
#include "io/input_file.hpp"
#include "io/npy_header.hpp"
#include "io/npz_archive.hpp"
#include "io/safetensors_archive.hpp"
#include "io/stored_slice.hpp"

namespace lightwell {
namespace {

using Key = std::optional<std::string_view>;

/// Null for a .npy file. Throws for a file in none of the formats.
std::unique_ptr<io::Archive> archive_in(const io::InputFile& file) {
    const std::string start = file.start(64);
    if (start.empty()) {
        core::fail(ErrorKind::bad_file, "it is empty");
    }
    // First, as the length that it starts with can spell another format's signature.
    if (io::starts_like_safetensors(start)) {
        return std::make_unique<io::SafetensorsArchive>(file);
    }
    if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06")) {
        return std::make_unique<io::NpzArchive>(file);
    }
    if (!io::npy_magic.starts_with(start.substr(0, io::npy_magic.size()))) {
        io::refuse_foreign_file(file);
    }
    return nullptr;
}

std::string list(const std::vector<std::string>& keys) {
    constexpr std::size_t most = 500;
    std::string text;
    for (std::size_t index = 0; index < std::min(keys.size(), most); ++index) {
        text += (index == 0 ? "" : ", ") + core::quote(keys[index]);
    }
    return keys.size() > most ? fmt::format("{} and {} more", text, keys.size() - most) : text;
}

/// Puts `name` in front of the causes that the readers report.
template <class Action>
auto reading(const std::string& name, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        core::fail(error.kind(), "cannot read {}: {}", name, error.what());
    }
}

}  // namespace

struct ArrayFile::State {
    explicit State(const std::filesystem::path& path)
        : name(core::quote(path.native())), file(path), archive(archive_in(file)) {}

    template <class Reader>
    auto apply(Key key, Reader reader) const {
        if (!archive) {
            if (key) {
                core::fail(ErrorKind::invalid_argument,
                           "{} is one array, not an archive, so it has no key {}", name,
                           core::quote(*key));
            }
            return reading(name, [&] { return reader(io::open_npy(file.from(0))); });
        }
        const auto& keys = archive->keys();
        if (!key && keys.size() > 1) {
            core::fail(ErrorKind::invalid_argument, "{} holds {} arrays; choose one by its key: {}",
                       name, keys.size(), list(keys));
        }
        const std::string_view chosen = key.value_or(keys.front());
        if (!archive->contains(chosen)) {
            core::fail(ErrorKind::invalid_argument, "{} has no key {}; it has {}", name,
                       core::quote(chosen), list(keys));
        }
        return reading(core::quote(chosen) + " in " + name,
                       [&] { return reader(archive->open(chosen)); });
    }

    std::string name;
    io::InputFile file;
    std::unique_ptr<io::Archive> archive;
};

ArrayFile::ArrayFile(const std::filesystem::path& path)
    : state_(reading(core::quote(path.native()), [&] { return std::make_unique<State>(path); })) {}

ArrayFile::~ArrayFile() = default;
ArrayFile::ArrayFile(ArrayFile&&) noexcept = default;
ArrayFile& ArrayFile::operator=(ArrayFile&&) noexcept = default;

const std::vector<std::string>& ArrayFile::keys() const {
    static const std::vector<std::string> none;
    return state_->archive ? state_->archive->keys() : none;
}

ArrayInfo ArrayFile::info(Key key) const {
    return state_->apply(key, [](const io::OpenArray& array) { return array.stored.info; });
}

Array ArrayFile::read(Key key) const {
    const core::TraceRange range("read_array");
    return state_->apply(key, io::read_elements);
}

Array ArrayFile::read_slice(const Dims& index, Key key) const {
    const core::TraceRange range("read_array");
    return state_->apply(key, [&](io::OpenArray array) {
        return io::read_elements(io::slice_of(std::move(array), index));
    });
}

}  // namespace lightwell
