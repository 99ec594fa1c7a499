// A batch of images, whose labels may be an array or texts.

#include "images.hpp"

#include "layers.hpp"
#include "options/images.hpp"

namespace lightwell::python {
namespace {

struct LabelledBatch {
    ArrayView batch;
    ImageLabels labels;

    explicit LabelledBatch(const nb::tuple& given) {
        const auto& memory = nb::cast<const Memory&>(given[0]);
        batch = memory.source();
        batch.masked_dtype = memory.masked_dtype;
        if (!given[1].is_none()) {
            labels = nb::cast<const Memory&>(given[1]).source();
        } else if (!given[2].is_none()) {
            labels = from_python<std::vector<std::string>>({given[2], "a label"});
        }
    }
};

}  // namespace

nb::class_<Held<Images>> bind_images(nb::module_& module) {
    nb::class_<Held<Images>> type(module, "Images");
    type.def_static("add", [](Held<Axes>& axes, const nb::tuple& given, nb::handle dictionary) {
        const LabelledBatch data(given);
        const auto options = Options(dictionary).read_all<ImagesOptions>();
        const BorrowTracker tracker(locator_of(nb::make_tuple(given[0], given[1])));
        return Held(unlocked([&] { return axes->images(data.batch, options, data.labels); }));
    });
    type.def("update", [](Held<Images>& self, const nb::tuple& given) {
        const LabelledBatch data(given);
        const BorrowTracker tracker(locator_of(nb::make_tuple(given[0], given[1])));
        unlocked([&] { self->update(data.batch, data.labels); });
    });
    type.def("clim", [](Held<Images>& self) -> nb::object {
        const std::optional<Interval> range = unlocked([&] { return self->range(); });
        return range ? nb::object(nb::make_tuple(range->from, range->to)) : nb::none();
    });
    return type;
}

}  // namespace lightwell::python
