#include "core/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <mutex>
#include <string_view>

namespace lightwell::core {
namespace {

std::mutex search_mutex;

/// glibc leaves its list of libraries locked in a child that is forked during a search.
[[maybe_unused]] const int holds_off_forks = pthread_atfork(
    [] { search_mutex.lock(); }, [] { search_mutex.unlock(); }, [] { search_mutex.unlock(); });

bool any_loaded(int (*matches)(dl_phdr_info*, std::size_t, void*), void* state) {
    const std::scoped_lock lock(search_mutex);
    return dl_iterate_phdr(matches, state) != 0;
}

}  // namespace

SharedLibrary SharedLibrary::open(const char* name) {
    SharedLibrary library;
    library.handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library.handle_ == nullptr) {
        const char* reason = dlerror();
        library.failure_ = reason != nullptr ? reason : name;
    }
    return library;
}

SharedLibrary SharedLibrary::already_loaded(const char* name) {
    // dlopen would search the disk for a library that is absent; this is cheap enough for a frame.
    std::string_view wanted = name;
    const std::size_t suffix = wanted.find(".so");
    wanted = wanted.substr(0, suffix == std::string_view::npos ? suffix : suffix + 3);
    const auto matches = [](dl_phdr_info* object, std::size_t, void* stem) {
        const std::string_view path = object->dlpi_name;
        const std::string_view file = path.substr(path.rfind('/') + 1);
        return static_cast<int>(file.starts_with(*static_cast<std::string_view*>(stem)));
    };
    SharedLibrary library;
    if (any_loaded(matches, &wanted)) {
        library.handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    }
    return library;
}

SharedLibrary SharedLibrary::loaded_with_prefix(const char* prefix) {
    struct Search {
        const char* prefix;
        std::string path;
    } search{prefix, {}};
    const auto matches = [](dl_phdr_info* object, std::size_t, void* state) {
        Search& wanted = *static_cast<Search*>(state);
        wanted.path = object->dlpi_name;
        return static_cast<int>(
            wanted.path.substr(wanted.path.rfind('/') + 1).starts_with(wanted.prefix));
    };
    return any_loaded(matches, &search) ? open(search.path.c_str()) : SharedLibrary();
}

void* SharedLibrary::symbol(const char* name) const {
    return handle_ != nullptr ? dlsym(handle_, name) : nullptr;
}

}  // namespace lightwell::core
