// A property that a loop reads at every step, and that is nearly always false.
//
// Each step of a job leaves the processor's caches cold. A getter in Python then takes a
// microsecond or two, which is several percent of a short step. So a false answer is remembered for
// a moment.

#include <algorithm>
#include <array>
#include <chrono>

#include "bindings.hpp"
#include "gil.hpp"

namespace lightwell::python {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration longest_memory = std::chrono::milliseconds(4);

/// An unbroken run of false answers.
struct FalseRun {
    const PyObject* property = nullptr;
    const PyObject* owner = nullptr;
    Clock::time_point since;
    Clock::time_point until;
};

// The GIL guards these.
std::array<FalseRun, 4> false_runs;

PyObject* read_property(PyObject* property, PyObject* owner, PyObject* type) {
    const Clock::time_point now = Clock::now();
    auto* run = std::ranges::find_if(false_runs, [&](const FalseRun& each) {
        return each.property == property && each.owner == owner;
    });
    const bool is_known = run != false_runs.end();
    if (is_known && now < run->until) {
        Py_RETURN_FALSE;
    }
    const Clock::time_point since = is_known ? run->since : now;
    const auto call_getter =
        reinterpret_cast<descrgetfunc>(PyType_GetSlot(&PyProperty_Type, Py_tp_descr_get));
    PyObject* answer = call_getter(property, owner, type);
    if (answer == Py_False) {
        run = is_known ? run : std::ranges::min_element(false_runs, {}, &FalseRun::until);
        // A share of the run so far, so that a high frame rate is not held back.
        *run = {property, owner, since, now + std::min((now - since) / 4, longest_memory)};
    } else if (is_known) {
        *run = {};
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
