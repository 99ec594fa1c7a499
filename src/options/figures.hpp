#pragma once

#include <lightwell/view/figure.hpp>
#include <lightwell/view/server.hpp>
#include <lightwell/view/texture_sink.hpp>

#include "options/table.hpp"

// The options of figures, of their text, and of what shows them.
namespace lightwell::options {

template <>
inline constexpr auto table<FigureOptions> = std::tuple{
    Option{"size", &FigureOptions::size},       Option{"bare", &FigureOptions::bare},
    Option{"title", &FigureOptions::title},     Option{"rows", &FigureOptions::rows},
    Option{"columns", &FigureOptions::columns}, Option{"theme", &FigureOptions::theme},
    Option{"scale", &FigureOptions::scale},     Option{"deep_color", &FigureOptions::deep_color},
    Option{"share", &FigureOptions::share},     Option{"colorbar", &FigureOptions::color_bar},
};

template <>
inline constexpr auto table<TextOptions> = std::tuple{
    Option{"x", &TextOptions::x},
    Option{"y", &TextOptions::y},
    Option{"in_data_coordinates", &TextOptions::in_data_coordinates},
    Option{"align", &TextOptions::align},
    Option{"size", &TextOptions::size},
    Option{"color", &TextOptions::color},
    Option{"backing", &TextOptions::has_backing},
};

template <>
inline constexpr auto table<ServerOptions> = std::tuple{
    Option{"port", &ServerOptions::port},   Option{"host", &ServerOptions::host},
    Option{"token", &ServerOptions::token}, Option{"quality", &ServerOptions::quality},
    Option{"quiet", &ServerOptions::quiet}, Option{"budget", &ServerOptions::budget},
    Option{"fps", &ServerOptions::fps},     Option{"allowed_hosts", &ServerOptions::allowed_hosts},
    Option{"name", &ServerOptions::name},   Option{"shares_port", &ServerOptions::shares_port},
};

template <>
inline constexpr auto table<ViewerOptions> = std::tuple{
    Option{"vsync", &ViewerOptions::vsync},           Option{"headless", &ViewerOptions::headless},
    Option{"budget", &ViewerOptions::budget},         Option{"fps", &ViewerOptions::fps},
    Option{"fullscreen", &ViewerOptions::fullscreen}, Option{"name", &ViewerOptions::name},
};

template <>
inline constexpr auto table<TextureSinkOptions> = std::tuple{
    Option{"flip", &TextureSinkOptions::flip},
    Option{"scale", &TextureSinkOptions::scale},
    Option{"opaque", &TextureSinkOptions::opaque},
};

}  // namespace lightwell::options
