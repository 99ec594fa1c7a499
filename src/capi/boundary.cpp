#include "capi/boundary.hpp"

#include <array>
#include <cstdio>
#include <mutex>
#include <unordered_map>

#include <lightwell/core/counters.hpp>
#include <lightwell/core/version.hpp>
#include <lightwell/share/export.hpp>
#include <lightwell/share/rules.hpp>

namespace lightwell::capi {
namespace {

/// Of fixed size, so that a lack of memory can be reported too.
thread_local std::array<char, 2048> last_message{};

struct Table {
    struct Entry {
        std::shared_ptr<void> object;
        const std::type_info* type;
    };

    /// Far from 0, so that a GL name or a descriptor is never taken for a handle.
    static constexpr lightwell_handle first = lightwell_handle{0x4C57} << 32;

    std::mutex mutex;
    std::unordered_map<lightwell_handle, Entry> entries;
    lightwell_handle next = first;

    auto locate(lightwell_handle handle) {
        const auto entry = entries.find(handle);
        if (entry == entries.end()) {
            throw Failure(LIGHTWELL_INVALID_HANDLE,
                          fmt::format("handle {:#x} {}", handle,
                                      handle >= first && handle < next ? "was released"
                                                                       : "is none of Lightwell's"));
        }
        return entry;
    }
};

Table& table() {
    // Never destroyed: at exit, drivers may be gone, and other threads may still call.
    static auto* the_table = new Table;
    return *the_table;
}

lightwell_status status_of(ExportFault fault) {
    switch (fault) {
        case ExportFault::invalid_target: return LIGHTWELL_INVALID_TARGET;
        case ExportFault::invalid_object: return LIGHTWELL_INVALID_OBJECT;
        case ExportFault::invalid_level: return LIGHTWELL_INVALID_LEVEL;
        case ExportFault::multisampled_renderbuffer: return LIGHTWELL_INVALID_OPERATION;
        case ExportFault::unsupported: return LIGHTWELL_UNSUPPORTED;
    }
    return LIGHTWELL_INTERNAL_ERROR;
}

lightwell_status status_of(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::invalid_argument: return LIGHTWELL_INVALID_ARGUMENT;
        case ErrorKind::too_large: return LIGHTWELL_TOO_LARGE;
        case ErrorKind::misuse: return LIGHTWELL_INVALID_OPERATION;
        case ErrorKind::unavailable: return LIGHTWELL_UNSUPPORTED;
        case ErrorKind::out_of_memory: return LIGHTWELL_OUT_OF_MEMORY;
        case ErrorKind::bad_file:
        case ErrorKind::io: return LIGHTWELL_IO_ERROR;
        default: return LIGHTWELL_DRIVER_ERROR;
    }
}

/// The length of the text's first character; 0 for a control character, or bytes that are no UTF-8.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t index) -> unsigned {
        return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
    };
    const unsigned lead = byte(0);
    if (lead < 0xC2 || lead > 0xF4) {
        return lead >= 0x20 && lead < 0x7F ? 1 : 0;
    }
    // The second byte's range rules out overlong forms, surrogates, and all past U+10FFFF.
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    bool is_valid = byte(1) >= lowest && byte(1) <= highest;
    for (std::size_t index = 2; index < length; ++index) {
        is_valid = is_valid && (byte(index) & 0xC0U) == 0x80;
    }
    return is_valid ? length : 0;
}

/// A message may quote any bytes, such as a path's, and callers decode it as UTF-8.
lightwell_status keep(lightwell_status status, std::string_view message) {
    constexpr std::size_t longest_piece = 4;
    std::size_t end = 0;
    while (!message.empty() && end + longest_piece < last_message.size()) {
        const std::size_t length = printable_length(message);
        char* place = &last_message[end];
        end += length > 0 ? message.copy(place, length)
                          : std::snprintf(place, longest_piece + 1, "\\x%02x",
                                          static_cast<unsigned char>(message.front()));
        message.remove_prefix(std::max<std::size_t>(length, 1));
    }
    last_message[end] = '\0';
    return status;
}

}  // namespace

lightwell_status record_failure() noexcept {
    try {
        throw;
    } catch (const Failure& failure) {
        return keep(failure.status, failure.what());
    } catch (const ExportError& error) {
        return keep(status_of(error.fault()), error.what());
    } catch (const RuleError& error) {
        return keep(error.rule() == Rule::ring_full ? LIGHTWELL_RING_FULL : status_of(error.kind()),
                    error.what());
    } catch (const Error& error) {
        return keep(status_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return keep(LIGHTWELL_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return keep(LIGHTWELL_INTERNAL_ERROR, error.what());
    } catch (...) {
        return keep(LIGHTWELL_INTERNAL_ERROR, "an unknown exception was thrown");
    }
}

void require_known_flags(std::uint32_t flags, std::uint32_t highest, std::string_view name) {
    if (flags >= 2 * highest) {
        reject("`{}` is {:#x}, with bits that this version of Lightwell does not know", name,
               flags);
    }
}

lightwell_handle add_object(std::shared_ptr<void> object, const std::type_info& type) {
    const std::scoped_lock lock(table().mutex);
    table().entries.emplace(table().next, Table::Entry{std::move(object), &type});
    return table().next++;
}

std::shared_ptr<void> find_object(lightwell_handle handle, const std::type_info& type,
                                  std::string_view noun) {
    const std::scoped_lock lock(table().mutex);
    const Table::Entry& entry = table().locate(handle)->second;
    if (*entry.type != type) {
        throw Failure(LIGHTWELL_INVALID_HANDLE,
                      fmt::format("handle {:#x} is not {}", handle, noun));
    }
    return entry.object;
}

void remove_object(lightwell_handle handle) {
    std::shared_ptr<void> object;  // It goes after the lock, as its destructor may take long.
    const std::scoped_lock lock(table().mutex);
    const auto entry = table().locate(handle);
    object = std::move(entry->second.object);
    table().entries.erase(entry);
}

std::size_t size_of_struct(const void* theirs, std::string_view name) {
    std::uint32_t size = 0;
    std::memcpy(&size, &required(static_cast<const char*>(theirs), name), sizeof size);
    // No field of 8 bytes is ever cut in two.
    if (size == 0 || size % 8 != 0 || size > 4096) {
        throw Failure(
            LIGHTWELL_INVALID_STRUCT,
            fmt::format("`{}.struct_size` is {}; set it to the struct's sizeof", name, size));
    }
    return size;
}

void require_zero_from(const void* theirs, std::size_t known, std::string_view name) {
    const std::string_view bytes(static_cast<const char*>(theirs), size_of_struct(theirs, name));
    if (const std::size_t set = bytes.find_first_not_of('\0', known); set != bytes.npos) {
        throw Failure(LIGHTWELL_INVALID_STRUCT,
                      fmt::format("`{}` sets byte {}, and Lightwell {} knows only the first {}",
                                  name, set, version(), known));
    }
}

}  // namespace lightwell::capi

using namespace lightwell;
using namespace lightwell::capi;

const char* lightwell_version(void) {
    return version().data();  // It views a string literal.
}

const char* lightwell_status_name(lightwell_status status) {
    switch (status) {
#define LIGHTWELL_NAME(code) \
    case code: return #code;
        LIGHTWELL_NAME(LIGHTWELL_OK)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_ARGUMENT)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_HANDLE)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_STRUCT)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_TARGET)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_OBJECT)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_LEVEL)
        LIGHTWELL_NAME(LIGHTWELL_INVALID_OPERATION)
        LIGHTWELL_NAME(LIGHTWELL_UNSUPPORTED)
        LIGHTWELL_NAME(LIGHTWELL_TOO_LARGE)
        LIGHTWELL_NAME(LIGHTWELL_OUT_OF_MEMORY)
        LIGHTWELL_NAME(LIGHTWELL_IO_ERROR)
        LIGHTWELL_NAME(LIGHTWELL_DRIVER_ERROR)
        LIGHTWELL_NAME(LIGHTWELL_INTERNAL_ERROR)
        LIGHTWELL_NAME(LIGHTWELL_RING_FULL)
#undef LIGHTWELL_NAME
        default: return "an unknown status";
    }
}

const char* lightwell_last_message(void) {
    return last_message.data();
}

lightwell_status lightwell_handle_release(lightwell_handle handle) {
    return guarded([&] {
        if (handle != 0) {
            remove_object(handle);
        }
    });
}

lightwell_status lightwell_counters_read(lightwell_counters* counters) {
    return guarded([&] {
        const Counters now = lightwell::counters();
        Output(counters, "counters")
            .fill({0, 0, now.host_bytes, now.host_waits, now.allocations, now.handoffs,
                   now.copied_bytes});
    });
}
