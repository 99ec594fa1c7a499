#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <lightwell/plot/figure_options.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/plot/line_options.hpp>
#include <lightwell/plot/scatter_options.hpp>

/// What users call options and their values, in Python, the command and C alike.
namespace lightwell::options {

template <class Enum>
struct Name {
    std::string_view text;
    Enum value;
};

/// Compilers spell a value that no enumerator has as a cast.
template <auto value>
constexpr bool is_enumerator() {
    return std::string_view(__PRETTY_FUNCTION__).find("= (") == std::string_view::npos;
}

template <class Enum, std::size_t count>
constexpr auto names_of(const Name<Enum> (&all)[count]) {
    static_assert(!is_enumerator<static_cast<Enum>(count)>(), "an enumerator has no name here");
    return std::to_array(all);
}

/// An enumeration's names, in the order in which messages list them.
template <class Enum>
inline constexpr auto names = nullptr;

template <class Enum>
concept Named = !std::is_null_pointer_v<decltype(names<Enum>)>;

template <Named Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
    for (const Name<Enum>& name : names<Enum>) {
        if (name.value == value) {
            return name.text;
        }
    }
    return {};
}

template <>
inline constexpr auto names<DType> = names_of<DType>({{"bool", DType::boolean},
                                                      {"int8", DType::int8},
                                                      {"uint8", DType::uint8},
                                                      {"int16", DType::int16},
                                                      {"uint16", DType::uint16},
                                                      {"int32", DType::int32},
                                                      {"uint32", DType::uint32},
                                                      {"int64", DType::int64},
                                                      {"uint64", DType::uint64},
                                                      {"float16", DType::float16},
                                                      {"bfloat16", DType::bfloat16},
                                                      {"float32", DType::float32},
                                                      {"float64", DType::float64}});

template <>
inline constexpr auto names<ChannelOrder> = names_of<ChannelOrder>({{"rgb", ChannelOrder::rgb},
                                                                    {"bgr", ChannelOrder::bgr}});

template <>
inline constexpr auto names<ChannelAxis> = names_of<ChannelAxis>({{"auto", ChannelAxis::automatic},
                                                                  {"first", ChannelAxis::first},
                                                                  {"last", ChannelAxis::last},
                                                                  {"none", ChannelAxis::none}});

template <>
inline constexpr auto names<Reduction> = names_of<Reduction>({{"mean", Reduction::mean},
                                                              {"min", Reduction::min},
                                                              {"max", Reduction::max},
                                                              {"nearest", Reduction::nearest},
                                                              {"extreme", Reduction::extreme},
                                                              {"auto", Reduction::automatic}});

template <>
inline constexpr auto names<Norm> = names_of<Norm>({{"linear", Norm::linear},
                                                    {"log", Norm::log},
                                                    {"symmetric", Norm::symmetric},
                                                    {"symlog", Norm::symlog},
                                                    {"equalize", Norm::equalize}});

template <>
inline constexpr auto names<Interpolation> = names_of<Interpolation>(
    {{"nearest", Interpolation::nearest}, {"bilinear", Interpolation::bilinear}});

template <>
inline constexpr auto names<Dashes> = names_of<Dashes>({{"solid", Dashes::solid},
                                                        {"dashed", Dashes::dashed},
                                                        {"dotted", Dashes::dotted},
                                                        {"dashdot", Dashes::dash_dot}});

template <>
inline constexpr auto names<Origin> = names_of<Origin>({{"upper", Origin::upper},
                                                        {"lower", Origin::lower}});

template <>
inline constexpr auto names<ImageKind> = names_of<ImageKind>({{"auto", ImageKind::automatic},
                                                              {"direction", ImageKind::direction},
                                                              {"complex", ImageKind::complex}});

template <>
inline constexpr auto names<FrameFormat> =
    names_of<FrameFormat>({{"nv12", FrameFormat::nv12},
                           {"i420", FrameFormat::i420},
                           {"p010", FrameFormat::p010},
                           {"yuyv", FrameFormat::yuyv},
                           {"bayer_rggb", FrameFormat::bayer_rggb},
                           {"bayer_bggr", FrameFormat::bayer_bggr},
                           {"bayer_grbg", FrameFormat::bayer_grbg},
                           {"bayer_gbrg", FrameFormat::bayer_gbrg}});

template <>
inline constexpr auto names<YuvMatrix> = names_of<YuvMatrix>({{"bt601", YuvMatrix::bt601},
                                                              {"bt709", YuvMatrix::bt709},
                                                              {"bt2020", YuvMatrix::bt2020}});

template <>
inline constexpr auto names<ScatterMode> =
    names_of<ScatterMode>({{"markers", ScatterMode::markers}, {"density", ScatterMode::density}});

template <>
inline constexpr auto names<Theme> = names_of<Theme>({{"light", Theme::light},
                                                      {"dark", Theme::dark}});

template <>
inline constexpr auto names<AxisScale> = names_of<AxisScale>({{"linear", AxisScale::linear},
                                                              {"log", AxisScale::log},
                                                              {"date", AxisScale::date}});

// "auto" is matplotlib's word for free.
template <>
inline constexpr auto names<Aspect> = names_of<Aspect>({{"equal", Aspect::equal},
                                                        {"auto", Aspect::free},
                                                        {"default", Aspect::automatic}});

template <>
inline constexpr auto names<Corner> = names_of<Corner>({{"upper right", Corner::top_right},
                                                        {"upper left", Corner::top_left},
                                                        {"lower left", Corner::bottom_left},
                                                        {"lower right", Corner::bottom_right},
                                                        {"none", Corner::none}});

template <>
inline constexpr auto names<WhichAxes> = names_of<WhichAxes>(
    {{"none", WhichAxes::none}, {"x", WhichAxes::x}, {"y", WhichAxes::y}, {"xy", WhichAxes::both}});

template <>
inline constexpr auto names<ColorBarMode> = names_of<ColorBarMode>(
    {{"own", ColorBarMode::own}, {"shared", ColorBarMode::shared}, {"none", ColorBarMode::none}});

template <>
inline constexpr auto names<Align> =
    names_of<Align>({{"left", Align::left}, {"center", Align::center}, {"right", Align::right}});

}  // namespace lightwell::options
