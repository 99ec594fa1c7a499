#pragma once

#include <string>

#include <lightwell/share/opencl.hpp>
#include <lightwell/view/figure.hpp>

#include "capi/boundary.hpp"
#include "options/text.hpp"

namespace lightwell::capi {

struct FigureObject {
    static constexpr std::string_view noun = "a figure";
    Figure figure;
    Axes panel;  ///< Where plots go.
    opencl::Bridge bridge;
    bool is_one_panel = false;  ///< It came from `lightwell_figure_panel`.
};

[[nodiscard]] inline std::string text_or_empty(const char* theirs) {
    return theirs != nullptr ? theirs : "";
}

template <class Options>
[[nodiscard]] Options with_named(const char* const* named, Options all = {}) {
    for (; named != nullptr && *named != nullptr; ++named) {
        const std::string_view setting = *named;
        try {
            const auto [name, value] = options::split_setting(setting);
            options::set_option(all, name, value);
        } catch (const Error& error) {
            reject("the named option `{}`: {}", setting.substr(0, setting.find('=')), error.what());
        }
    }
    return all;
}

}  // namespace lightwell::capi
