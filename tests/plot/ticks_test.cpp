#include <gtest/gtest.h>
#include <cmath>
#include <random>
#include <string>

#include "plot/decor/scale_ticks.hpp"

namespace lightwell {
namespace {

using plot::Ticks;

/// With a power of ten as 1e-7.
std::string in_ascii(const plot::Label& label) {
    std::string text(label.view());
    if (const std::size_t power = text.find_first_of("ABCDEFGHIJM"); power != std::string::npos) {
        text[power - 1] = 'e';
    }
    for (char& letter : text) {
        letter =
            letter == 'M' ? '-' : (std::isupper(letter) != 0 ? char(letter - 'A' + '0') : letter);
    }
    return text;
}

std::string written(double low, double high, plot::TickRules rules = {6}) {
    const Ticks ticks = Ticks::within(low, high, rules);
    std::string text;
    for (int index = 0; index < ticks.count; ++index) {
        text += std::string(ticks.label(index).view()) + " ";
    }
    return text + "|" + in_ascii(ticks.note());
}

TEST(Ticks, AreRoundAndShort) {
    EXPECT_EQ(written(0, 1), "0.0 0.2 0.4 0.6 0.8 1.0 |");
    EXPECT_EQ(written(236, 1076), "400 600 800 1000 |");
    EXPECT_EQ(written(-2500, 1200), "-2000 -1000 0 1000 |");
    EXPECT_EQ(written(-0.3F, 0.1F), "-0.3 -0.2 -0.1 0.0 0.1 |");
    EXPECT_EQ(written(0, 2.4e-7), "0.0 0.5 1.0 1.5 2.0 |x1e-7");
    EXPECT_EQ(written(1.7e9, 1.7e9 + 0.0041), "0.000 0.001 0.002 0.003 0.004 |+1.7e9");
    EXPECT_EQ(written(-1e308, 1e308), "-1.0 -0.5 0.0 0.5 1.0 |x1e308");
    EXPECT_EQ(written(-4.3, 4.1, {4}), "-4 -2 0 2 4 |");
    EXPECT_EQ(written(10.1, 10.4, {4, 6, true}), "10.1 10.2 10.3 10.4 |");
    EXPECT_EQ(written(-0.5, 2.5, {10, 14, true}), "0 1 2 |");
}

TEST(Ticks, AnOffsetIsTheRoundNumberThatTheyStraddle) {
    EXPECT_EQ(written(1e6 - 0.011, 1e6 + 0.011, {4}), "-0.01 0.00 0.01 |+1e6");
}

TEST(Ticks, AConstantHasItsValue) {
    EXPECT_EQ(written(0, 0), "0 |");
    EXPECT_EQ(written(-2.5, -2.5), "-2.5 |");
    EXPECT_EQ(written(M_PI * 1e20, M_PI * 1e20), "3.1416 |x1e20");
}

/// What a reader makes of a label and the note.
long double read(const std::string& label, std::string note) {
    long double value = std::stold(label);
    if (note.starts_with("x")) {
        std::size_t used = 0;
        value *= std::stold(note.substr(1), &used);
        note.erase(0, used + 1);
    }
    return value + (note.empty() ? 0 : std::stold(note));
}

TEST(Ticks, ReadAsTheValuesThatTheyMark) {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (int trial = 0; trial < 20000; ++trial) {
        const double low = unit(random) * std::pow(10, unit(random) * (trial % 2 == 0 ? 8 : 300));
        const double high = low + std::abs(low) * std::pow(10, unit(random) * 8 - 5);
        const int most = 4 + trial % 8;
        const Ticks ticks = Ticks::within(low, high, {most});
        SCOPED_TRACE(testing::Message()
                     << low << " to " << high << ": " << written(low, high, {most}));
        ASSERT_GE(ticks.count, 2);
        ASSERT_LE(ticks.count, most + 1);
        for (int index = 0; index < ticks.count; ++index) {
            const std::string label(ticks.label(index).view());
            ASSERT_LE(label.size(), label.starts_with("-") ? 7 : 6);
            ASSERT_NEAR(ticks.value(index), (low + high) / 2, (high - low) * 0.502);
            ASSERT_NEAR(double(read(label, in_ascii(ticks.note()))), ticks.value(index),
                        (high - low) * 0.005);
        }
    }
}

std::string written(double low, double high, Norm norm, int most = 6) {
    const auto ticks = plot::ScaleTicks::within(low, high, {norm}, {most});
    std::string text;
    for (int index = 0; index < ticks.count(); ++index) {
        text += in_ascii(ticks.label(index)) + " ";
    }
    return text + "|" + in_ascii(ticks.note());
}

TEST(Ticks, OfCountsAreWholeNumbers) {
    const plot::ColorScale scale{
        .has_vmin = true, .has_vmax = true, .is_of_counts = true, .vmin = 1, .vmax = 3};
    const auto ticks = plot::ScaleTicks::of(scale, {});
    ASSERT_EQ(ticks.count(), 3);
    EXPECT_EQ(in_ascii(ticks.label(1)), "2");
}

TEST(Ticks, FollowALogarithmicScale) {
    EXPECT_EQ(written(0.01F, 100, Norm::log), "1e-2 1e-1 1e0 1e1 1e2 |");
    EXPECT_EQ(written(1e-300, 1e300, Norm::log, 4), "1e-200 1e0 1e200 |");
    EXPECT_EQ(written(1e-22, 1e17, Norm::log), "1e-20 1e-10 1e0 1e10 |");
    EXPECT_EQ(written(1.5, 60, Norm::log), "2 5 10 20 50 |");
    EXPECT_EQ(written(1.5e-9, 1.5e-8, Norm::log), "2x1e-9 5x1e-9 1e-8 |");
    EXPECT_EQ(written(100, 130, Norm::log), "100 110 120 130 |");
    EXPECT_EQ(written(-30, 500, Norm::symlog), "-1e1 -1e0 0 1e0 1e1 1e2 |");
}

}  // namespace
}  // namespace lightwell
