#pragma once

#include <optional>

#include <lightwell/core/array_view.hpp>

namespace lightwell {

/// Where the columns and rows of an image lie, if they are not evenly spaced. For N of them, each
/// has N centres or N + 1 edges, which rise or fall. An empty one leaves its axis to the image's
/// `extent` and `origin`. They are copied at once, even by a layer that borrows its array.
struct ImageCoordinates {
    std::optional<ArrayView> x{};
    std::optional<ArrayView> y{};
};

}  // namespace lightwell
