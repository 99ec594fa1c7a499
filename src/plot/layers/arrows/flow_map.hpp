#pragma once

#include <cmath>
#include <cstdint>

#include "kernel/float16.hpp"
#include "kernel/portable.hpp"

namespace lightwell::plot {

/// A place, in pixels from the top left corner of a field's part in view, or a step between two.
struct alignas(8) FlowPoint {
    float x;
    float y;

    LIGHTWELL_PORTABLE FlowPoint operator+(FlowPoint other) const {
        return {x + other.x, y + other.y};
    }
    LIGHTWELL_PORTABLE FlowPoint operator-(FlowPoint other) const {
        return {x - other.x, y - other.y};
    }
    LIGHTWELL_PORTABLE FlowPoint operator*(float factor) const { return {x * factor, y * factor}; }

    [[nodiscard]] LIGHTWELL_PORTABLE float dot(FlowPoint other) const {
        return x * other.x + y * other.y;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE float squared() const { return dot(*this); }

    /// The square of its distance from the straight piece between two others.
    [[nodiscard]] LIGHTWELL_PORTABLE float squared_from(FlowPoint start, FlowPoint end) const {
        const FlowPoint piece = end - start;
        const float part = (*this - start).dot(piece) / piece.squared();
        return (*this - start - piece * (part > 0 ? (part < 1 ? part : 1) : 0)).squared();
    }
};

/// A velocity as the screen shows it, and the speed in the data, each in a unit of its own.
struct alignas(16) Flow {
    /// The greatest speed in view. It leaves floats the most room for slower ones.
    static constexpr double fastest = 0x1p100;

    float x;
    float y;
    float speed;
    float weight;  ///< What the others have been multiplied by. All are zero where data is missing.

    [[nodiscard]] LIGHTWELL_PORTABLE Flow towards(const Flow& other, float part) const {
        const float rest = 1 - part;
        return {x * rest + other.x * part, y * rest + other.y * part,
                speed * rest + other.speed * part, weight * rest + other.weight * part};
    }

    /// Of length 1, or zero where nothing moves.
    [[nodiscard]] LIGHTWELL_PORTABLE FlowPoint direction() const {
        // A power of two that keeps the squares within range.
        const std::uint32_t power = kernel::bit_cast<std::uint32_t>(fabsf(x) + fabsf(y)) >> 23;
        const FlowPoint scaled = FlowPoint{x, y} * kernel::bit_cast<float>((254 - power) << 23);
        return power > 0 ? scaled * (1 / sqrtf(scaled.squared())) : FlowPoint{};
    }
};

/// Takes pixels to cells, whose centres are at whole numbers.
struct FlowAxis {
    float offset;
    float gain;
    int count;

    struct Between {
        int low;
        int high;
        float part;
        bool is_within;
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Between operator()(float pixel) const {
        const float place = pixel * gain + offset;
        const auto last = static_cast<float>(count - 1);
        const float held = place > 0 ? (place < last ? place : last) : 0;
        const int low = static_cast<int>(held);
        return {low, low + 1 < count ? low + 1 : low, held - static_cast<float>(low),
                fabsf(place - held) <= 0.5F};
    }
};

/// A field, interpolated between the centres of its cells.
struct FlowMap {
    const Flow* cells;
    FlowAxis across;
    FlowAxis down;

    /// Zero outside the field, and throughout a cell that is missing.
    [[nodiscard]] LIGHTWELL_PORTABLE Flow at(FlowPoint place) const {
        const FlowAxis::Between x = across(place.x);
        const FlowAxis::Between y = down(place.y);
        const Flow top_left = cells[y.low * across.count + x.low];
        const Flow top_right = cells[y.low * across.count + x.high];
        const Flow bottom_left = cells[y.high * across.count + x.low];
        const Flow bottom_right = cells[y.high * across.count + x.high];
        const float above = x.part < 0.5F ? top_left.weight : top_right.weight;
        const float below = x.part < 0.5F ? bottom_left.weight : bottom_right.weight;
        const Flow mixed = top_left.towards(top_right, x.part)
                               .towards(bottom_left.towards(bottom_right, x.part), y.part);
        return x.is_within && y.is_within && (y.part < 0.5F ? above : below) > 0 ? mixed : Flow{};
    }
};

}  // namespace lightwell::plot
