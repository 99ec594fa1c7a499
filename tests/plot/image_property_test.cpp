// Seeded random images, of every type and layout, against a plain reference.

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include <fmt/core.h>

#include <lightwell/view/figure.hpp>

#include "kernel/elements.hpp"
#include "support/devices.hpp"
#include "support/picture.hpp"

namespace lightwell {
namespace {

using test::Picture;
using Random = std::mt19937_64;

constexpr int table_size = 4096;
constexpr Color nan_color{0, 0, 255};

/// A colormap whose colours spell out their index.
Colormap numbered_colors() {
    std::vector<Color> colors;
    colors.reserve(table_size);
    for (int level = 0; level < table_size; ++level) {
        colors.push_back({std::uint8_t(level % 256), std::uint8_t(level / 256), 0});
    }
    return Colormap(colors);
}

int pick(Random& random, int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
}

/// Integers are smaller by `shift` bits.
void write_random_element(Random& random, DType dtype, bool special, int shift, std::byte* to) {
    kernel::visit_dtype(dtype, [&](auto element) {
        using Element = decltype(element);
        if constexpr (std::is_floating_point_v<Element>) {
            const auto infinity = std::numeric_limits<Element>::infinity();
            const std::array<Element, 3> specials{infinity, -infinity, infinity * 0};
            element = special ? specials.at(random() % 3) : Element(pick(random, -9000, 9000)) / 7;
        } else if constexpr (std::is_same_v<Element, kernel::Float16>) {
            element = Element(special ? pick(random, 0x7C00, 0x7C01) : random() & 0xDBFF);
        } else if constexpr (std::is_same_v<Element, kernel::BFloat16>) {
            element =
                Element(special ? pick(random, 0xFF80, 0xFF81) : (random() & 0x81FF) | 0x4000);
        } else if constexpr (std::is_same_v<Element, kernel::Boolean>) {
            element = Element(random() % 2 * pick(random, 1, 255));
        } else {
            element = static_cast<Element>(static_cast<Element>(random()) >> shift);
        }
        std::memcpy(to, &element, sizeof element);
    });
}

/// An array within a larger buffer: pitched, transposed, flipped, sliced, broadcast or misaligned.
struct Case {
    DType dtype;
    Dims shape;
    Dims strides{0, 0};
    std::int64_t start = 0;
    std::vector<std::uint8_t> bytes;
    Size size;
    ImageOptions options{.colormap = numbered_colors(), .nan_color = nan_color};

    explicit Case(Random& random) : dtype(static_cast<DType>(pick(random, 0, 12))) {
        const std::array<Dims, 5> largest{Dims{9, 9}, {70, 90}, {200, 300}, {5, 6000}, {4000, 3}};
        const Dims limit = largest.at(random() % largest.size());
        shape = {pick(random, 1, int(limit[0])), pick(random, 1, int(limit[1]))};
        const auto side = [&](std::int64_t extent) {
            const int whole = std::max(1, int(extent) / pick(random, 1, 4));
            return std::min(
                300, std::array{whole, pick(random, 1, 3), pick(random, 1, 120)}.at(random() % 3));
        };
        size = {side(shape[1]), side(shape[0])};
        options.reduction = static_cast<Reduction>(pick(random, 0, 4));
        options.copy = random() % 2 == 0;
        lay_out(random);
        const int shift = size_of(dtype) == 4 ? pick(random, 0, 12) : 0;
        const int rarity =
            std::array{0, 0, 1 + int(shape[0] * shape[1]) / 4, pick(random, 2, 300)}.at(random() %
                                                                                        4);
        for (std::int64_t index = 0; index < shape[0] * shape[1]; ++index) {
            write_random_element(random, dtype, rarity > 0 && random() % rarity == 0, shift,
                                 address(index / shape[1], index % shape[1]));
        }
    }

    void lay_out(Random& random) {
        const int inner = pick(random, 0, 1);
        const std::int64_t unit = random() % 8 == 0 ? 1 : size_of(dtype);
        const bool dense = random() % 3 == 0;
        strides[inner] = size_of(dtype) + (dense ? 0 : pick(random, 0, 2) * unit);
        strides[1 - inner] =
            strides[inner] * shape[inner] + (dense ? 0 : pick(random, 0, 5) * unit);
        start = pick(random, 0, 3) * unit;
        bytes.assign(start + strides[1 - inner] * shape[1 - inner], 0xFF);
        for (int axis = 0; axis < 2; ++axis) {
            if (random() % 3 == 0) {
                start += (shape[axis] - 1) * strides[axis];
                strides[axis] = -strides[axis];
            }
            strides[axis] = random() % 12 == 0 ? 0 : strides[axis];
        }
    }

    std::byte* address(std::int64_t row, std::int64_t column) {
        return reinterpret_cast<std::byte*>(
            &bytes.at(start + row * strides[0] + column * strides[1]));
    }
    double value(std::int64_t row, std::int64_t column) {
        return kernel::load_value(address(row, column), dtype);
    }

    [[nodiscard]] Picture render(Device device) const {
        const Array buffer = test::array_of(bytes, {bytes.size()}, device);
        Figure figure({.size = size, .bare = true});
        figure.image({static_cast<std::byte*>(buffer.data()) + start, dtype, shape, strides,
                      buffer.stream()},
                     options);
        return figure.render();
    }
};

/// The elements under a pixel, each with the length that it shares.
std::vector<std::pair<std::int64_t, double>> under(std::int64_t pixel, std::int64_t pixels,
                                                   std::int64_t elements, Reduction reduction) {
    if (elements <= pixels || reduction == Reduction::nearest) {
        return {{(2 * pixel + 1) * elements / (2 * pixels), 1}};
    }
    std::vector<std::pair<std::int64_t, double>> shares;
    for (std::int64_t at = pixel * elements / pixels; at * pixels < (pixel + 1) * elements; ++at) {
        shares.emplace_back(at, std::min((at + 1) * pixels, (pixel + 1) * elements) -
                                    std::max(at * pixels, pixel * elements));
    }
    return shares;
}

/// The elements under a pixel.
struct Reference {
    double value;  ///< Of those that are not NaN.
    double finite_mean;
    double nan_share;
    double infinite_share;  ///< Only for a mean.
    bool has_finite;

    [[nodiscard]] bool is_spoilt() const {
        return has_finite && (nan_share > 0 || infinite_share > 0 || std::isnan(value));
    }

    /// What the pixel shows where many are spoilt, and it may have `most_missing` of them.
    [[nodiscard]] double mended(double most_missing) const {
        if (nan_share + infinite_share > most_missing) {
            return infinite_share > nan_share ? value : std::nan("");
        }
        return infinite_share > 0 ? finite_mean : value;
    }
};

Reference reference_at(Case& image, Size size, int x, int y) {
    const Reduction reduction = image.options.reduction;
    long double sum = 0;
    long double finite_sum = 0;
    double finite = 0;
    double infinite = 0;
    double nans = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const auto& [row, height] : under(y, size.height, image.shape[0], reduction)) {
        for (const auto& [column, width] : under(x, size.width, image.shape[1], reduction)) {
            const double value = image.value(row, column);
            (std::isnan(value) ? nans : std::isinf(value) ? infinite : finite) += width * height;
            if (!std::isnan(value)) {
                const long double part = static_cast<long double>(value) * width * height;
                sum += part;
                finite_sum += std::isfinite(value) ? part : 0;
                low = std::min(low, value);
                high = std::max(high, value);
            }
        }
    }
    const double extreme = std::isnan(sum) ? std::nan("") : (-low > high ? low : high);
    const std::array values{static_cast<double>(sum / (finite + infinite)), low, high, low,
                            extreme};
    const double area = finite + infinite + nans;
    return {values.at(static_cast<int>(reduction)), static_cast<double>(finite_sum / finite),
            nans / area, reduction == Reduction::mean ? infinite / area : 0, finite > 0};
}

double most_missing(const Case& image) {
    double excess = 0;
    for (const auto& [axis, pixels] : {std::pair{0, image.size.height}, {1, image.size.width}}) {
        const double elements = image.strides[axis] == 0 ? 0 : double(image.shape[axis]) / pixels;
        excess = std::max(excess, elements > 1 ? std::min(0.5 / elements, 1.0 / 6) : 0);
    }
    return 0.501 + excess;
}

/// Whether NaNs and infinities would hide more than a fiftieth of the picture.
bool has_many_nans(Case& image) {
    const auto cells = [&](int axis, int pixels) {
        return image.strides[axis] == 0 ? 1
                                        : int(std::min<std::int64_t>(pixels, image.shape[axis]));
    };
    const Size grid{cells(1, image.size.width), cells(0, image.size.height)};
    int spoilt = 0;
    for (int index = 0; index < grid.width * grid.height; ++index) {
        spoilt +=
            int{reference_at(image, grid, index % grid.width, index / grid.width).is_spoilt()};
    }
    return spoilt > std::max(grid.width * grid.height / 50, 4);
}

testing::AssertionResult matches_reference(Case& image, const Picture& picture) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::int64_t index = 0; index < image.shape[0] * image.shape[1]; ++index) {
        if (const double value = image.value(index / image.shape[1], index % image.shape[1]);
            std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    const bool mends = has_many_nans(image);
    for (int y = 0; low <= high && y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            const Reference reference = reference_at(image, image.size, x, y);
            const auto [whole, finite_mean, nans, infinities, has_finite] = reference;
            const bool is_tie = nans > 0 && std::abs(nans - infinities) < 1e-4;
            if (mends && (is_tie || std::abs(nans + infinities - most_missing(image)) < 2e-4)) {
                continue;  // It is for rounding to say.
            }
            const double as_it_is = nans > 0 ? std::nan("") : whole;
            const double value = mends ? reference.mended(most_missing(image)) : as_it_is;
            const double place = low == high ? 0
                                             : std::clamp((value - low) / (high - low) * table_size,
                                                          0.0, table_size - 1.0);
            const Color color = picture.at(x, y);
            const double level = color.red + 256 * color.green;
            // The slack is for rounding to float32, on the edge of two colours.
            const bool right = std::isnan(value) ? color == nan_color
                                                 : color.blue == 0 && level <= place + 0.02 &&
                                                       place - 1.02 < level;
            if (!right) {
                return testing::AssertionFailure()
                       << fmt::format("({}, {}) has level {} for {}, whose place is {}", x, y,
                                      color == nan_color ? -1 : level, value, place);
            }
        }
    }
    return testing::AssertionSuccess();
}

class RandomImages : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(RandomImages);

TEST_P(RandomImages, MatchAPlainReferenceAndTheCpuExactly) {
    for (int seed = 0; seed < 600; ++seed) {
        Random random(seed);
        Case image(random);
        SCOPED_TRACE(fmt::format("seed {}: {} {} strides {} to {}x{}, reduction {}", seed,
                                 to_string(image.dtype), to_string(image.shape),
                                 to_string(image.strides), image.size.width, image.size.height,
                                 int(image.options.reduction)));
        const Picture picture = image.render(device());
        ASSERT_TRUE(matches_reference(image, picture));
        if (on_cuda()) {
            ASSERT_TRUE(same_picture(picture, image.render(Device::cpu())));
        }
    }
}

}  // namespace
}  // namespace lightwell
