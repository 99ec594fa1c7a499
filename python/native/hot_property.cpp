// `due`, as a property that a loop reads at every step. It says no without asking the viewer where
// asking, or the update that would follow, would cost the job most.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include "bindings.hpp"
#include "gil.hpp"

namespace lightwell::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Each step of a job leaves the processor's caches cold. A getter in Python then takes a
/// microsecond or two, which is several percent of a short step. So a false answer is remembered.
class FalseRun {
public:
    [[nodiscard]] bool lasts(Clock::time_point now) const { return now < until_; }

    void extend(Clock::time_point now) {
        since_ = std::min(since_, now);
        // A share of the run so far, so that a high frame rate is not held back.
        until_ = now + std::min<Clock::duration>((now - since_) / 4, 4ms);
    }

private:
    Clock::time_point since_ = Clock::time_point::max();
    Clock::time_point until_;
};

/// A job that waits for its GPU every so many steps asks in bursts. At the start of one the GPU has
/// nothing queued, and would stand idle through an update's time on the host.
class Bursts {
public:
    /// Returns whether the job is still filling its queue.
    bool count_ask(Clock::time_point now) {
        // The time after a true answer is the update's, and no wait.
        const bool was_updating = std::exchange(is_updating_, false);
        const Clock::duration wait = now - std::exchange(last_ask_, now);
        if (wait < least_wait) {
            ++quick_asks_;
        } else if (!was_updating || wait >= longest_wait) {
            // Fewer may be several asks in one step.
            const bool was_burst = std::exchange(quick_asks_, 0) >= 3;
            is_regular_ = was_burst && asks_ == last_asks_ && wait < longest_wait;
            last_asks_ = std::exchange(asks_, 0);
            start_ = now;
        }
        is_early_ = ++asks_ <= last_asks_ / 2 && now - start_ < least_wait;
        // An early ask may guard other layers than the later ones do, so it gets a turn.
        return is_early_ && is_regular_ && now - last_early_update_ < 500ms;
    }

    void note_update() {
        is_updating_ = true;
        last_early_update_ = is_early_ ? last_ask_ : last_early_update_;
    }

    [[nodiscard]] Clock::time_point last_ask() const { return last_ask_; }

private:
    static constexpr Clock::duration least_wait = 1ms;
    /// Beside a longer one, an update's time on the host hardly counts.
    static constexpr Clock::duration longest_wait = 50ms;

    Clock::time_point last_ask_;
    Clock::time_point start_;
    Clock::time_point last_early_update_;
    std::int64_t asks_ = 0;
    std::int64_t quick_asks_ = 0;
    std::int64_t last_asks_ = 0;
    bool is_regular_ = false;
    bool is_early_ = false;
    bool is_updating_ = false;
};

struct Asker {
    const PyObject* property = nullptr;
    const PyObject* owner = nullptr;
    FalseRun false_run{};
    Bursts bursts{};
};

// The GIL guards these.
std::array<Asker, 4> askers;

Asker& asker_of(const PyObject* property, const PyObject* owner) {
    auto* known = std::ranges::find_if(askers, [&](const Asker& each) {
        return each.property == property && each.owner == owner;
    });
    if (known != askers.end()) {
        return *known;
    }
    const auto last_ask = [](const Asker& each) { return each.bursts.last_ask(); };
    return *std::ranges::min_element(askers, {}, last_ask) = {property, owner};
}

PyObject* read_property(PyObject* property, PyObject* owner, PyObject* type) {
    const Clock::time_point now = Clock::now();
    Asker& before = asker_of(property, owner);
    if (before.bursts.count_ask(now) || before.false_run.lasts(now)) {
        Py_RETURN_FALSE;
    }
    const auto call_getter =
        reinterpret_cast<descrgetfunc>(PyType_GetSlot(&PyProperty_Type, Py_tp_descr_get));
    PyObject* answer = call_getter(property, owner, type);
    // Another thread may have taken its place meanwhile.
    Asker& after = asker_of(property, owner);
    if (answer == Py_False) {
        after.false_run.extend(now);
    } else {
        after.false_run = {};
        after.bursts.note_update();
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
