#include <lightwell/share/pixel_format_facts.hpp>

#include "core/errors.hpp"
#include "share/route/formats.hpp"

namespace lightwell {

PixelFormat pixel_format_named(std::string_view name) {
    std::string names;
    for (const share::Format& format : share::all_formats()) {
        if (format.name == name) {
            return format.id;
        }
        names.append(names.empty() ? "" : ", ").append(format.name);
    }
    core::fail(ErrorKind::invalid_argument, "there is no pixel format {}; the formats are {}",
               core::quote(name), names);
}

DType element_type(PixelFormat format) {
    return share::format_of(format).dtype;
}

int channel_count(PixelFormat format) {
    return share::format_of(format).channels;
}

}  // namespace lightwell
