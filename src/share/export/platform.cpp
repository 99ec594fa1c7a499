#include "share/export/platform.hpp"

#include "core/shared_library.hpp"
#include "gl/egl.hpp"
#include "share/export/mesa.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

bool contains(const std::string& text, const char* word) {
    return text.find(word) != std::string::npos;
}

/// `find(verb)` gives the function that ends in QueryDeviceInfo, ExportObject or FlushObjects.
template <class Find>
std::optional<mesa::Interop> gather(bool has_fences, const Find& find) {
    mesa::Interop functions{.has_fences = has_fences};
    const auto load = [&]<class Function>(const char* verb, Function*& function) {
        function = reinterpret_cast<Function*>(find(std::string(verb)));
    };
    load("QueryDeviceInfo", functions.query_device);
    load("ExportObject", functions.export_object);
    load("FlushObjects", functions.flush);
    if (functions.query_device == nullptr || functions.export_object == nullptr) {
        return std::nullopt;
    }
    return functions;
}

using AnyFunction = void (*)();

/// Before Mesa had the extensions, its vendor libraries exported the functions by name.
std::optional<mesa::Interop> find_symbols(const char* library_name, const char* prefix) {
    const auto library = core::SharedLibrary::already_loaded(library_name);
    if (!library) {
        return std::nullopt;
    }
    return gather(false, [&](const std::string& verb) {
        AnyFunction function = nullptr;
        library.load((prefix + verb).c_str(), function);
        return function;
    });
}

std::optional<mesa::Interop> find_in_egl(void* display) {
    const char* extensions = gl::egl().QueryString(display, EGL_EXTENSIONS);
    if (!epoxy_extension_in_string(extensions, "EGL_MESA_gl_interop")) {
        return find_symbols("libEGL_mesa.so.0", "MesaGLInteropEGL");
    }
    return gather(epoxy_extension_in_string(extensions, "EGL_ANDROID_native_fence_sync"),
                  [](const std::string& verb) {
                      return gl::egl().GetProcAddress(("eglGLInterop" + verb + "MESA").c_str());
                  });
}

std::optional<mesa::Interop> find_in_glx(void* display, void* context) {
    auto library = core::SharedLibrary::already_loaded("libGLX.so.0");
    if (!library) {
        library = core::SharedLibrary::already_loaded("libGL.so.1");
    }
    int (*query_context)(void*, void*, int, int*) = nullptr;
    const char* (*extensions_of)(void*, int) = nullptr;
    AnyFunction (*address_of)(const char*) = nullptr;
    constexpr int glx_screen = 0x800C;
    int screen = 0;
    // glXGetProcAddress answers to any name, so only the list of extensions counts.
    if (!library || !library.load("glXQueryContext", query_context) ||
        !library.load("glXQueryExtensionsString", extensions_of) ||
        !library.load("glXGetProcAddressARB", address_of) ||
        query_context(display, context, glx_screen, &screen) != 0 ||
        !epoxy_extension_in_string(extensions_of(display, screen), "GLX_MESA_gl_interop")) {
        return find_symbols("libGLX_mesa.so.0", "MesaGLInteropGLX");
    }
    // GLX has no word for native fences; a driver that exports semaphores has them.
    return gather(epoxy_has_gl_extension("GL_EXT_semaphore_fd"), [&](const std::string& verb) {
        return address_of(("glXGLInterop" + verb + "MESA").c_str());
    });
}

}  // namespace

std::optional<mesa::Interop>& mesa::stand_in() {
    static std::optional<Interop> functions;
    return functions;
}

std::optional<mesa::Interop> mesa::find_interop(const gl::ContextState& context) {
    if (stand_in() || !contains(context.facts().version, "Mesa")) {
        return stand_in();
    }
    const gl::Binding binding = context.binding();
    return binding.api == gl::Api::egl ? find_in_egl(binding.display)
                                       : find_in_glx(binding.display, binding.context);
}

Platform platform_of(const gl::ContextState& context) {
    const gl::ContextFacts& facts = context.facts();
    if (mesa::stand_in()) {
        return Platform::mesa_hardware;
    }
    if (contains(facts.renderer, "llvmpipe") || contains(facts.renderer, "softpipe")) {
        return Platform::software;
    }
    if (contains(facts.version, "Mesa")) {
        return Platform::mesa_hardware;
    }
    return contains(facts.vendor, "NVIDIA") ? Platform::nvidia : Platform::other;
}

core::Queue home_queue(const gl::ContextState& context) {
    if (platform_of(context) == Platform::software) {
        return {};
    }
    const std::optional<gl::Uuid>& uuid = context.facts().uuid;
    const std::optional<Device> device = uuid ? gl::cuda_device_with(*uuid) : std::nullopt;
    if (!device) {
        const std::string& reason = cuda_status().reason;
        throw Refused("only CUDA exports memory on NVIDIA's driver, and it lacks this GPU",
                      reason.empty() ? "check CUDA_VISIBLE_DEVICES" : reason);
    }
    const core::Queue current = core::Queue::of(Stream::cuda(), *device);
    return current.device == *device ? current : core::Queue::on(*device);
}

}  // namespace lightwell::share
