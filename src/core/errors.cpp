#include "core/errors.hpp"

#include <pthread.h>

#include <array>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <utility>

namespace lightwell {
namespace {

struct Warnings {
    std::mutex mutex;
    WarningHandler handler;
};

Warnings& warnings() {
    // Never destroyed: the destructors of the user's static objects may still warn.
    static auto* instance = new Warnings;
    return *instance;
}

/// A forked child must not inherit the lock from a thread that it lacks.
[[maybe_unused]] const int at_fork =
    pthread_atfork([] { warnings().mutex.lock(); }, [] { warnings().mutex.unlock(); },
                   [] { warnings().mutex.unlock(); });

void print_warning(std::string_view message) noexcept {
    (void)std::fprintf(stderr, "lightwell: warning: %.*s\n", static_cast<int>(message.size()),
                       message.data());
}

}  // namespace

Error::Error(ErrorKind kind, const std::string& message)
    : std::runtime_error(message), kind_(kind) {}

WarningHandler set_warning_handler(WarningHandler handler) {
    const std::scoped_lock lock(warnings().mutex);
    return std::exchange(warnings().handler, std::move(handler));
}

void core::warn(std::string_view message) noexcept {
    try {
        std::unique_lock lock(warnings().mutex);
        const WarningHandler handler = warnings().handler;
        lock.unlock();
        (handler ? handler : print_warning)(message);
    } catch (...) {
        print_warning(message);
    }
}

std::string core::quote(std::string_view text) {
    constexpr std::size_t longest = 400;
    std::string quoted = "'";
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const bool continues_utf8 = (byte & 0xC0U) == 0x80U;
        if (quoted.size() > longest + (continues_utf8 ? 3 : 0)) {
            quoted += "...";
            break;
        }
        if (byte < 0x20 || byte == 0x7F) {
            quoted += fmt::format("\\x{:02x}", byte);
        } else {
            quoted += character;
        }
    }
    return quoted + "'";
}

std::string core::system_reason(int number) {
    return std::generic_category().message(number);
}

std::string core::format_bytes(std::int64_t bytes) {
    if (bytes < 1024) {
        return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024; amount /= 1024) {
        ++unit;
    }
    return fmt::format("{:.1f} {}", amount, units.at(unit));
}

}  // namespace lightwell
