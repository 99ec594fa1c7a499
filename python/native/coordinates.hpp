#pragma once

#include "layers.hpp"

namespace lightwell::python {

/// Gives an image's `add` and `update` a last argument: a pair of arrays, each of which may be
/// None.
inline void bind_coordinates(nb::class_<Held<Image>>& type) {
    const auto coordinates_of = [](const nb::tuple& pair) {
        const Arrays arrays = arrays_of(pair, false);
        return ImageCoordinates{arrays[0], arrays[1]};
    };
    type.def_static("add", [=](Held<Axes>& axes, const nb::tuple& given, nb::handle dictionary,
                               const nb::tuple& pair) {
        const Arrays arrays = arrays_of(given, true);
        const ImageCoordinates coordinates = coordinates_of(pair);
        const auto options = Options(dictionary).read_all<ImageOptions>();
        const BorrowTracker tracker(locator_of(given));
        return Held(unlocked([&] { return axes->image(*arrays[0], options, coordinates); }));
    });
    type.def("update", [=](Held<Image>& self, const nb::tuple& given, const nb::tuple& pair) {
        const Arrays arrays = arrays_of(given, true);
        const ImageCoordinates coordinates = coordinates_of(pair);
        const BorrowTracker tracker(locator_of(given));
        unlocked([&] { self->update(*arrays[0], coordinates); });
    });
}

}  // namespace lightwell::python
