// A property that a loop reads at every step, and that is nearly always false.
//
// Each step of a job leaves the processor's caches cold. A getter in Python then takes a
// microsecond or two, which is several percent of a short step. So a false answer is remembered for
// a moment.

#include <array>
#include <cstdint>
#include <ctime>

#include "bindings.hpp"
#include "gil.hpp"

namespace lightwell::python {
namespace {

constexpr std::int64_t remembered_nanoseconds = 4'000'000;

struct FalseAnswer {
    const PyObject* owner = nullptr;
    std::int64_t until = 0;
};

// The GIL guards these. They are by owner alone, so a class may have only one such property.
alignas(64) std::array<FalseAnswer, 4> false_answers;

std::int64_t nanoseconds_now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

PyObject* read_property(PyObject* property, PyObject* owner, PyObject* type) {
    const std::int64_t now = nanoseconds_now();
    FalseAnswer* oldest = false_answers.data();
    for (FalseAnswer& each : false_answers) {
        if (each.owner == owner && now < each.until) {
            Py_RETURN_FALSE;
        }
        oldest = each.until < oldest->until ? &each : oldest;
    }
    const auto call_getter =
        reinterpret_cast<descrgetfunc>(PyType_GetSlot(&PyProperty_Type, Py_tp_descr_get));
    PyObject* answer = call_getter(property, owner, type);
    if (answer == Py_False) {
        *oldest = {owner, now + remembered_nanoseconds};
    }
    return answer;
}

}  // namespace

void bind_hot_property(nb::module_& module) {
    std::array<PyType_Slot, 2> slots{{{Py_tp_descr_get, reinterpret_cast<void*>(read_property)}}};
    PyType_Spec spec{"lightwell._native.HotProperty", 0, 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots.data()};
    const nb::object type =
        nb::steal(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(&PyProperty_Type)));
    if (!type.is_valid()) {
        throw nb::python_error();
    }
    module.attr("HotProperty") = type;
}

}  // namespace lightwell::python
