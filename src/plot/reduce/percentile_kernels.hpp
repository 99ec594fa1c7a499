#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "plot/reduce/rounding.hpp"

// Radix selection. Values become integer keys that sort as they do, and each pass over the data
// counts the next digit of the keys that begin as a wanted one is known to.

namespace lightwell::plot {

inline constexpr int digit_bits = 11;
inline constexpr int digits = 1 << digit_bits;
/// The values on either side of two percentiles.
inline constexpr int wanted_values = 4;
inline constexpr int digits_per_group = 32;

struct Search {
    std::uint64_t key;   ///< The digits found so far, and zeros.
    std::uint64_t rank;  ///< Among the keys that begin so.
};

/// One pass's part of the device's memory. It starts as zero bytes.
struct SelectionPass {
    std::array<std::uint64_t, wanted_values * digits + 1> counts;
    std::array<std::uint64_t, wanted_values * digits / digits_per_group> group_counts;
    std::array<Search, wanted_values> searches;  ///< As they are before the pass.
    std::uint64_t are_equal;  ///< Of the first pass, at the end: whether the two percentiles are.
};

template <class Value>
struct DigitBinner {
    using Key = kernel::BitsOf<Value>;
    static constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);

    Value floor;
    Key known;
    int shift;
    std::array<Key, wanted_values> keys;

    /// Searches that agree so far share the counts of the first.
    LIGHTWELL_PORTABLE int operator()(Value value) const {
        const auto bits = kernel::bit_cast<Key>(value);
        const Key key = bits ^ ((bits & sign) != 0 ? ~Key{0} : sign);
        int first_bin = -digits;
        for (int search = wanted_values - 1; search >= 0; --search) {
            first_bin = (key & known) == keys[search] ? search * digits : first_bin;
        }
        const bool counts = value > floor && value < std::numeric_limits<Value>::infinity();
        return counts && first_bin >= 0 ? first_bin + static_cast<int>(key >> shift & (digits - 1))
                                        : -1;
    }

    LIGHTWELL_PORTABLE static double value_of(std::uint64_t found) {
        const auto key = static_cast<Key>(found);
        return kernel::bit_cast<Value>(key ^ ((key & sign) != 0 ? sign : ~Key{0}));
    }
};

struct DigitRule {
    const SelectionPass* pass;
    double floor;
    std::uint64_t known;  ///< The bits that earlier passes found. The last digit may overlap them.
    int shift;

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE DigitBinner<Value> binner() const {
        using Key = kernel::BitsOf<Value>;
        DigitBinner<Value> result{static_cast<Value>(floor), static_cast<Key>(known), shift, {}};
        for (int search = 0; search < wanted_values; ++search) {
            result.keys[search] = static_cast<Key>(pass->searches[search].key);
        }
        return result;
    }
};

/// The small steps between passes over the data.
struct SelectDigits {
    enum class Step : std::uint8_t {
        sum_groups,  ///< On a grid of the groups.
        choose,      ///< On a grid of the searches.
        finish,      ///< Once, after the last pass.
    };

    Step step;
    SelectionPass* passes;
    int pass;
    int shift;
    std::array<double, 2> fractions;
    Precision precision;
    bool is_float;
    SharedRange* range;

    LIGHTWELL_PORTABLE void operator()(std::int64_t index, std::int64_t /*y*/) const {
        if (step == Step::sum_groups) {
            std::uint64_t sum = 0;
            for (int at = 0; at < digits_per_group; ++at) {
                sum += passes[pass].counts[index * digits_per_group + at];
            }
            passes[pass].group_counts[index] = sum;
        } else if (total() > 0 && step == Step::choose) {
            choose(static_cast<int>(index));
        } else if (total() > 0) {
            const double low = percentile(0);
            const double high = fmax(low, percentile(1));
            range->include(Extremes<double>{low, high});
            passes[0].are_equal = low == high ? 1 : 0;
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t total() const { return passes[0].counts.back(); }

    [[nodiscard]] LIGHTWELL_PORTABLE double position(int which) const {
        return static_cast<double>(total() - 1) * fractions[which];
    }

    /// Which of the counts holds `rank`, which then becomes a rank within it. With no early exit,
    /// a GPU loads them all at once.
    template <int Count>
    LIGHTWELL_PORTABLE static int holder(const std::uint64_t* counts, std::uint64_t& rank) {
        int found = 0;
        std::uint64_t sum = 0;
        std::uint64_t before = 0;
        for (int at = 0; at < Count - 1; ++at) {
            sum += counts[at];
            found += sum <= rank ? 1 : 0;
            before = sum <= rank ? sum : before;
        }
        rank -= before;
        return found;
    }

    LIGHTWELL_PORTABLE void choose(int index) const {
        constexpr int groups = digits / digits_per_group;
        const SelectionPass& done = passes[pass];
        Search search = done.searches[index];
        if (pass == 0) {
            const auto rank = static_cast<std::uint64_t>(position(index / 2)) + index % 2;
            search.rank = rank < total() ? rank : total() - 1;
        }
        std::int64_t shared = 0;
        while (done.searches[shared].key != search.key) {
            ++shared;
        }
        const std::int64_t group = holder<groups>(&done.group_counts[shared * groups], search.rank);
        const std::int64_t first = group * digits_per_group;
        const auto digit =
            first + holder<digits_per_group>(&done.counts[shared * digits + first], search.rank);
        search.key |= static_cast<std::uint64_t>(digit) << shift;
        passes[pass + 1].searches[index] = search;
    }

    /// NumPy's interpolation, rounding for rounding.
    [[nodiscard]] LIGHTWELL_PORTABLE double percentile(int which) const {
        const auto value = [&](int side) {
            const std::uint64_t key = passes[pass + 1].searches[2 * which + side].key;
            return is_float ? DigitBinner<float>::value_of(key)
                            : DigitBinner<double>::value_of(key);
        };
        const double below = value(0);
        const double above = value(1);
        const double part = position(which) - floor(position(which));
        const double gap = rounded_to(precision, above - below);
        if (!std::isfinite(gap)) {
            return below * (1 - part) + above * part;
        }
        return part < 0.5 ? below + gap * part : above - gap * (1 - part);
    }
};

}  // namespace lightwell::plot
