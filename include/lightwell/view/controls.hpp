#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

// Handles to a figure's controls. Copies are the same control, and any thread may use them. No call
// waits or takes a lock, and one that throws changes nothing.
namespace lightwell {

namespace view {
class Control;
}

struct SliderOptions {
    bool log = false;    ///< Equal distances are equal ratios.
    bool whole = false;  ///< It takes only whole numbers.
};

/// A number in a range, from `Figure::slider`.
class Slider {
public:
    [[nodiscard]] double value() const;
    /// Throws `invalid_argument` for a value that the slider cannot take.
    void set_value(double value);

private:
    friend class Figure;
    friend class Slices;
    explicit Slider(std::shared_ptr<view::Control> control);

    std::shared_ptr<view::Control> control_;
};

/// On or off, from `Figure::toggle`.
class Toggle {
public:
    [[nodiscard]] bool value() const;
    void set_value(bool value);

private:
    friend class Figure;
    explicit Toggle(std::shared_ptr<view::Control> control);

    std::shared_ptr<view::Control> control_;
};

/// From `Figure::button`.
class Button {
public:
    /// True once for each press, however long ago that was.
    [[nodiscard]] bool pressed();

private:
    friend class Figure;
    explicit Button(std::shared_ptr<view::Control> control);

    std::shared_ptr<view::Control> control_;
};

/// One of several names, from `Figure::choice`.
class Choice {
public:
    /// It is valid for as long as the control.
    [[nodiscard]] const std::string& value() const;
    /// Its place among the choices, from 0.
    [[nodiscard]] std::size_t index() const;
    /// Throws `invalid_argument` for a name that is not among the choices.
    void set_value(std::string_view value);

private:
    friend class Figure;
    explicit Choice(std::shared_ptr<view::Control> control);

    std::shared_ptr<view::Control> control_;
};

}  // namespace lightwell
