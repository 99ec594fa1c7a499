#include <lightwell/io/array_file.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "io/input_file.hpp"
#include "io/npy_header.hpp"
#include "io/npz_archive.hpp"

namespace lightwell {
namespace {

using Key = std::optional<std::string_view>;

/// What is often given in place of an array, by its first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> foreign_formats{{
    {"\x80\x02", "a Python pickle"},
    {"\x80\x03", "a Python pickle"},
    {"\x80\x04", "a Python pickle"},
    {"\x80\x05", "a Python pickle"},
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"\x89HDF", "an HDF5 file"},
    {"\x1F\x8B", "a gzip file"},
    {"MATLAB", "a MATLAB file"},
    {"version https://git-lfs", "a Git LFS pointer"},
}};

/// Throws for a file that is neither an archive nor a .npy file.
bool is_archive(const io::InputFile& file) {
    std::string start(std::min<std::int64_t>(file.size(), 32), '\0');
    file.from_start()->read(std::as_writable_bytes(std::span(start)));
    if (start.empty()) {
        core::fail(ErrorKind::bad_file, "it is empty");
    }
    if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06")) {
        return true;
    }
    if (io::npy_magic.starts_with(start.substr(0, io::npy_magic.size()))) {
        return false;
    }
    for (const auto& [magic, format] : foreign_formats) {
        if (start.starts_with(magic)) {
            core::fail(ErrorKind::bad_file, "it is {}, not a .npy or .npz file", format);
        }
    }
    core::fail(ErrorKind::bad_file, "it is not a .npy or .npz file");
}

template <std::size_t Size>
void reverse_each(std::span<std::byte> bytes) {
    for (auto element = bytes.begin(); element != bytes.end(); element += Size) {
        std::reverse(element, element + Size);
    }
}

Array read_npy(io::NpyStream& source) {
    const io::NpyHeader header = io::read_npy_header(source);
    source.vouch_for(header.data_bytes);
    Array array(header.info.dtype, header.info.shape, Device::cpu(), header.info.order);

    // A piece is still in the cache when its bytes are swapped.
    constexpr std::size_t piece_size = std::size_t{1} << 20;
    std::span rest(static_cast<std::byte*>(array.data()), header.data_bytes);
    while (!rest.empty()) {
        const auto piece = rest.first(std::min(rest.size(), piece_size));
        source.read(piece);
        switch (header.swapped ? size_of(array.dtype()) : 1) {
            case 2: reverse_each<2>(piece); break;
            case 4: reverse_each<4>(piece); break;
            case 8: reverse_each<8>(piece); break;
            default: break;
        }
        rest = rest.subspan(piece.size());
    }
    return array;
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
        : name(core::quote(path.native())), file(path) {
        if (is_archive(file)) {
            archive.emplace(file);
        }
    }

    template <class Reader>
    auto apply(Key key, Reader reader) const {
        if (!archive) {
            if (key) {
                core::fail(ErrorKind::invalid_argument,
                           "{} is one array, not an archive, so it has no key {}", name,
                           core::quote(*key));
            }
            return reading(name, [&] { return reader(*file.from_start()); });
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
                       [&] { return reader(*archive->open(chosen)); });
    }

    std::string name;
    io::InputFile file;
    std::optional<io::NpzArchive> archive;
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
    return state_->apply(key, io::read_npy_header).info;
}

Array ArrayFile::read(Key key) const {
    const core::TraceRange range("read_array");
    return state_->apply(key, read_npy);
}

}  // namespace lightwell
