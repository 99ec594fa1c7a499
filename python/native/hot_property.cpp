// A property that a loop reads at every step, and that is nearly always false.
//
// Each step of a job leaves the processor's caches cold. A getter in Python then takes a
// microsecond or two, which is several percent of a short step. So a false answer is remembered for
// a moment.

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>

#include "bindings.hpp"
#include "gil.hpp"

namespace lightwell::python {
namespace {

constexpr std::int64_t most_nanoseconds = 4'000'000;

/// An unbroken run of false answers.
struct FalseRun {
    const PyObject* property = nullptr;
    const PyObject* owner = nullptr;
    std::int64_t since = 0;
    std::int64_t until = 0;
};

// The GIL guards these.
std::array<FalseRun, 4> false_runs;

std::int64_t nanoseconds_now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

PyObject* read_property(PyObject* property, PyObject* owner, PyObject* type) {
    const std::int64_t now = nanoseconds_now();
    auto* run = std::ranges::find_if(false_runs, [&](const FalseRun& each) {
        return each.property == property && each.owner == owner;
    });
    const bool is_known = run != false_runs.end();
    if (is_known && now < run->until) {
        Py_RETURN_FALSE;
    }
    const std::int64_t since = is_known ? run->since : now;
    const auto call_getter =
        reinterpret_cast<descrgetfunc>(PyType_GetSlot(&PyProperty_Type, Py_tp_descr_get));
    PyObject* answer = call_getter(property, owner, type);
    if (answer == Py_False) {
        run = is_known ? run : std::ranges::min_element(false_runs, {}, &FalseRun::until);
        // A share of the run so far, so that a high frame rate is not held back.
        *run = {property, owner, since, now + std::min((now - since) / 4, most_nanoseconds)};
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
