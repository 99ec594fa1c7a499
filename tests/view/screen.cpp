#include "view/screen.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace lightwell::test::screen {
namespace {

Display* display() {
    static Display* opened = XOpenDisplay(nullptr);
    if (opened == nullptr) {
        throw std::runtime_error("there is no X display; run this under xvfb-run");
    }
    return opened;
}

}  // namespace

std::string find_window(const std::string& title) {
    ::Window root = DefaultRootWindow(display());
    ::Window parent = 0;
    ::Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(display(), root, &root, &parent, &children, &count);
    std::string found;
    for (unsigned index = 0; index < count; ++index) {
        char* name = nullptr;
        if (XFetchName(display(), children[index], &name) != 0 && title == name) {
            found = std::to_string(children[index]);
        }
        XFree(name);
    }
    XFree(children);
    return found;
}

Size size() {
    return size_of(std::to_string(DefaultRootWindow(display())));
}

Size size_of(const std::string& window) {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display(), std::stoul(window), &attributes);
    return {attributes.width, attributes.height};
}

void minimise(const std::string& window) {
    const Atom name = XInternAtom(display(), "WM_STATE", False);
    const std::array<long, 2> state{IconicState, 0};
    XChangeProperty(display(), std::stoul(window), name, name, 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(state.data()), state.size());
    XSync(display(), False);
}

Picture capture(const std::string& window) {
    const ::Window id = std::stoul(window);
    XWindowAttributes place{};
    XGetWindowAttributes(display(), id, &place);
    const int width = place.width;
    const int height = place.height;
    // Xlib would end the process, and with it the report of every test.
    if (place.x < 0 || place.y < 0 || place.x + width > WidthOfScreen(place.screen) ||
        place.y + height > HeightOfScreen(place.screen)) {
        throw std::runtime_error("the window is not on the screen");
    }
    XImage* image = XGetImage(display(), id, 0, 0, width, height, AllPlanes, ZPixmap);
    Picture picture;
    picture.size = {width, height};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const unsigned long rgb = XGetPixel(image, x, y);
            picture.pixels.push_back(
                {std::uint8_t(rgb >> 16), std::uint8_t(rgb >> 8), std::uint8_t(rgb)});
        }
    }
    XDestroyImage(image);
    return picture;
}

void xdotool(const std::string& arguments) {
    // NOLINTNEXTLINE(bugprone-command-processor): the arguments are the tests' own
    if (std::system(("xdotool " + arguments).c_str()) != 0) {
        throw std::runtime_error("xdotool failed: " + arguments);
    }
}

void set_dots_per_inch(int dots) {
    const std::string text = dots > 0 ? "Xft.dpi: " + std::to_string(dots) + "\n" : "";
    XChangeProperty(display(), DefaultRootWindow(display()), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
    XSync(display(), False);
}

}  // namespace lightwell::test::screen
