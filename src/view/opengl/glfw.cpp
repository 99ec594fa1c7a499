#include "view/opengl/glfw.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell::view {
namespace {

/// The loader gives one instance of a file to the whole process, but takes a copy for another.
/// Null if the system forbids that.
void* open_copy(const char* path) {
    const int original = open(path, O_RDONLY | O_CLOEXEC);
    // Left open, as the loader knows the copy by this descriptor's name.
    const int copy = original < 0 ? -1 : memfd_create("lightwell-glfw", MFD_CLOEXEC);
    ssize_t sent = -1;
    while (copy >= 0 && (sent = sendfile(copy, original, nullptr, 1 << 24)) > 0) {
    }
    // GLFW calls its own public functions, and those calls must not land in the user's.
    const int binding = dlsym(RTLD_DEFAULT, "glfwInit") != nullptr ? RTLD_DEEPBIND : 0;
    void* handle = sent == 0 ? dlopen(fmt::format("/proc/self/fd/{}", copy).c_str(),
                                      RTLD_NOW | RTLD_LOCAL | binding)
                             : nullptr;
    if (original >= 0) {
        close(original);
    }
    if (handle == nullptr && copy >= 0) {
        close(copy);
    }
    return handle;
}

Glfw load() {
    // It stays loaded, so that the user's later request for this name finds it and not our copy.
    // A Python wheel brings its own, beside the libraries and under a name that nobody else loads.
    const auto bundled = core::SharedLibrary::open("liblightwell-glfw.so");
    const auto shared = bundled ? bundled : core::SharedLibrary::open("libglfw.so.3");
    Glfw functions;
    if (!shared.load("glfwInit", functions.glfwInit)) {
        core::fail(ErrorKind::unavailable, "cannot open a window: install GLFW 3.3 or later ({})",
                   shared.failure());
    }
    Dl_info file{};
    void* copy = dladdr(reinterpret_cast<void*>(functions.glfwInit), &file) != 0
                     ? open_copy(file.dli_fname)
                     : nullptr;
    static bool has_used_shared = false;
    if (copy == nullptr && std::exchange(has_used_shared, true)) {
        core::fail(ErrorKind::unavailable,
                   "cannot open a second window: this system does not let GLFW be loaded twice");
    }
    if (copy == nullptr) {
        core::warn("cannot load a private copy of GLFW; the window shares the program's own");
    }
    const auto look_for = [&]<class Function>(const char* name, Function*& function) {
        if (copy != nullptr) {
            function = reinterpret_cast<Function*>(dlsym(copy, name));
        } else {
            shared.load(name, function);
        }
    };
    look_for("glfwGetX11Display", functions.x11_display);
    look_for("glfwGetX11Window", functions.x11_window);
    const auto find = [&](const char* name, auto& function) {
        look_for(name, function);
        if (function == nullptr) {
            core::fail(ErrorKind::unavailable,
                       "cannot open a window: GLFW lacks {}; install 3.3 or later", name);
        }
    };
#define LIGHTWELL_LOAD(name) find(#name, functions.name);
    LIGHTWELL_GLFW_FUNCTIONS(LIGHTWELL_LOAD)
#undef LIGHTWELL_LOAD
    return functions;
}

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

}  // namespace

std::string Glfw::last_error() const {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "GLFW gave no reason";
}

std::mutex& window_system_mutex() {
    static std::mutex mutex;
    return mutex;
}

std::shared_ptr<const Glfw> lease_glfw() {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        core::fail(ErrorKind::unavailable,
                   "cannot open a window: there is no display (DISPLAY is not set)");
    }
    // Copies are used again and never stopped: some GL drivers crash if their display closes.
    static auto* idle = new std::vector<Glfw*>;
    static auto* disconnected = new std::vector<Glfw*>;
    const std::scoped_lock lock(window_system_mutex());
    const DisplayGuard::Calls calls;
    // The server may have gone while nobody was listening.
    for (; !idle->empty() && idle->back()->guard != nullptr; idle->pop_back()) {
        DisplayGuard::renew();
        idle->back()->glfwPollEvents();
        if (!idle->back()->is_disconnected()) {
            break;
        }
        disconnected->push_back(idle->back());
    }
    if (idle->empty()) {
        idle->push_back(new Glfw(load()));
    }
    Glfw* glfw = idle->back();
    if (glfw->glfwInit() == GLFW_FALSE) {
        core::fail(ErrorKind::unavailable, "cannot open a window: {}", glfw->last_error());
    }
    void* x11_display = glfw->x11_display != nullptr ? glfw->x11_display() : nullptr;
    glfw->guard = DisplayGuard::of(x11_display);
    glfw->is_on_wayland = x11_display == nullptr || is_set("WAYLAND_DISPLAY");
    idle->pop_back();
    return {glfw, [](Glfw* returned) {
                const std::scoped_lock held(window_system_mutex());
                (returned->is_disconnected() ? disconnected : idle)->push_back(returned);
            }};
}

}  // namespace lightwell::view
