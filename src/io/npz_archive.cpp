#include "io/npz_archive.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/errors.hpp"
#include "io/foreign_file.hpp"
#include "io/npy_header.hpp"

namespace lightwell::io {
namespace {

constexpr std::string_view npy_ending = ".npy";

/// The index of each name's member, in the order in which the names first come.
std::vector<std::size_t> visible_members(const std::vector<std::string>& names) {
    std::vector<std::size_t> members;
    std::map<std::string_view, std::size_t> places;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto [place, is_new] = places.try_emplace(names[index], members.size());
        if (is_new) {
            members.push_back(index);
        } else {
            members[place->second] = index;  // As in NumPy, the later one hides the earlier.
        }
    }
    return members;
}

/// A member that cannot be read may be an array, so it counts: no other is then taken for the only
/// one. Empty if there are only such members.
std::vector<std::size_t> array_members(ZipFile& zip) {
    std::vector<std::size_t> members;
    bool has_array = false;
    for (const std::size_t index : visible_members(zip.names())) {
        const std::optional<std::string> start = zip.names()[index].ends_with(npy_ending)
                                                     ? std::string(npy_magic)
                                                     : zip.peek(index, npy_magic.size());
        has_array = has_array || start == npy_magic;
        if (!start || start == npy_magic) {
            members.push_back(index);
        }
    }
    return has_array ? members : std::vector<std::size_t>();
}

[[noreturn]] void refuse_foreign_zip(const ZipFile& zip, const std::filesystem::path& path) {
    const auto& names = zip.names();
    const auto find = [&](std::string_view ending) {
        return std::ranges::find_if(names, [&](auto& name) { return name.ends_with(ending); });
    };
    // torch puts these in a folder of any name, beside each other.
    if (const auto pickle = find("/data.pkl"); pickle != names.end()) {
        if (find("/constants.pkl") != names.end()) {
            refuse_torchscript_file(path);
        }
        if (find("/version") != names.end()) {
            const auto stream = zip.open(pickle - names.begin());
            refuse_torch_file(path, stream->take(std::min<std::int64_t>(stream->size(), 32)));
        }
    }
    core::fail(ErrorKind::bad_file, "it is a ZIP archive with no NumPy array in it");
}

}  // namespace

NpzArchive::NpzArchive(const InputFile& file) : zip_(file) {
    const std::vector<std::size_t> members = array_members(zip_);
    if (members.empty()) {
        refuse_foreign_zip(zip_, file.path());
    }
    const auto name_at = [&](std::size_t place) -> const std::string& {
        return zip_.names()[members[place]];
    };
    // Short names choose first: "a" keeps its name from "a.npy", which keeps its from "a.npy.npy".
    std::vector<std::size_t> places(members.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::size_t place) { return name_at(place).size(); });
    keys_.resize(members.size());
    for (const std::size_t place : places) {
        const std::string& name = name_at(place);
        const std::string stem =
            name.substr(0, name.size() - (name.ends_with(npy_ending) ? npy_ending.size() : 0));
        keys_[place] = indices_.contains(stem) ? name : stem;
        indices_.emplace(keys_[place], members[place]);
    }
    for (const std::size_t index : members) {
        indices_.emplace(zip_.names()[index], index);
    }
}

OpenArray NpzArchive::open(std::string_view key) const {
    return open_npy(zip_.open(indices_.find(key)->second));
}

}  // namespace lightwell::io
