#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include <lightwell/view/board.hpp>

namespace lightwell::view {

/// One name on a board. Its layer is made from its first value.
class BoardEntry {
public:
    using Data = decltype(Board::Value::data);

    BoardEntry(Axes axes, Board::Plot plot) : axes_(std::move(axes)), plot_(std::move(plot)) {}

    /// As its first value suggests.
    BoardEntry(Axes axes, const Data& data);

    [[nodiscard]] const Axes& axes() const { return axes_; }
    /// Whether its values are appended, so that it must get every one.
    [[nodiscard]] bool grows() const;
    void take(const Data& data, double step);

    /// The board's round in which it last took an array.
    std::int64_t round = -1;

private:
    // Each adds the layer, with its first value.
    void start(const CurveOptions& options, const Data& data, double step);
    void start(const WaterfallOptions& options, const Data& data, double step);
    template <class Options>
    void start(const Options& options, const Data& data, double step);

    Axes axes_;
    Board::Plot plot_;
    std::function<void(const Data&, double step)> take_;  ///< Empty until there is a layer.
};

}  // namespace lightwell::view
