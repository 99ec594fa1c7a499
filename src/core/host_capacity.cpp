#include "core/host_capacity.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>
#include <string>

namespace lightwell::core {
namespace {

namespace fs = std::filesystem;

/// What a version of control groups calls things.
struct GroupNames {
    const char* folder;
    const char* limit;
    /// The memory that Linux cannot take back, in a group and those below it.
    const char* anonymous;
    const char* shared;
};

constexpr GroupNames groups_v1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss",
                               "total_shmem"};
constexpr GroupNames groups_v2{"sys/fs/cgroup", "memory.max", "anon", "shmem"};

/// Of a file whose lines start with a name and a number.
std::map<std::string, std::int64_t> named_numbers(const fs::path& path) {
    std::map<std::string, std::int64_t> numbers;
    std::ifstream file(path);
    for (std::string line, name; std::getline(file, line);) {
        if (std::int64_t number = 0; std::istringstream(line) >> name >> number) {
            numbers[name] = number;
        }
    }
    return numbers;
}

/// Any group above may set the limit. In a container, the top one may be all that is there.
void keep_within_groups(HostCapacity& capacity, const fs::path& root, const GroupNames& names,
                        const fs::path& own_group) {
    fs::path folder = root / names.folder;
    for (const fs::path& part : own_group) {
        folder /= part.relative_path();
        if (std::int64_t limit = 0; std::ifstream(folder / names.limit) >> limit) {
            auto usage = named_numbers(folder / "memory.stat");
            const std::int64_t used = std::min(usage[names.anonymous] + usage[names.shared], limit);
            capacity.total = std::min(capacity.total, limit);
            capacity.available = std::min(capacity.available, limit - used);
        }
    }
}

}  // namespace

HostCapacity host_capacity(const fs::path& root) {
    constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::max();
    const auto kibibytes = named_numbers(root / "proc/meminfo");
    const auto bytes = [&](const char* name, std::int64_t otherwise) {
        return kibibytes.contains(name) ? kibibytes.at(name) * 1024 : otherwise;
    };
    HostCapacity capacity{bytes("MemTotal:", unknown), bytes("MemAvailable:", unknown)};

    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                             std::getline(groups, controllers, ':') &&
                                             std::getline(groups, group);) {
        if (controllers == "memory" || controllers.empty()) {
            keep_within_groups(capacity, root, controllers.empty() ? groups_v2 : groups_v1, group);
        }
    }
    capacity.available += std::min(bytes("SwapFree:", 0), unknown - capacity.available);
    return capacity;
}

}  // namespace lightwell::core
