// `Figure.hold`. Its two ends are native, as Ctrl-C within Python's would leave a figure held.

#include "steps.hpp"

#include <algorithm>
#include <list>
#include <thread>

#include "options.hpp"

namespace lightwell::python {

namespace {

/// A thread's outermost hold of a figure.
struct HeldStep {
    std::thread::id thread;
    nb::object figure;
    std::optional<Figure::Hold> hold;
    int depth = 0;
    nb::object borrows{};  ///< A dictionary for lightwell._steps, once that has asked for one.
};

/// The GIL guards it. It is never destroyed, as that would need the interpreter.
std::list<HeldStep>& held_steps() {
    static auto* steps = new std::list<HeldStep>;
    return *steps;
}

void end_held_step(HeldStep& step) {
    const auto end = [&step] { unlocked([&] { step.hold.reset(); }); };
    if (!step.borrows.is_valid()) {
        end();
        return;
    }
    try {
        nb::module_::import_("lightwell._steps")
            .attr("end_step")(step.borrows, nb::cpp_function(end));
    } catch (...) {
        // Nothing says which of the arrays the layers now read, so all must live on.
        (void)step.borrows.release();
        end();
        throw;
    }
}

class HoldBlock {
public:
    HoldBlock(Held<Figure>& native, nb::object figure)
        : native_(&native), figure_(std::move(figure)) {}

    void enter() {
        const std::thread::id thread = std::this_thread::get_id();
        std::list<HeldStep>& steps = held_steps();
        auto step = std::ranges::find_if(steps, [&](const HeldStep& each) {
            return each.thread == thread && each.figure.is(figure_);
        });
        if (entries_ > 0 && step != step_) {
            throw Error(ErrorKind::misuse, "another thread is in this hold; call hold() for each");
        }
        if (step == steps.end()) {
            step = steps.insert(steps.end(), {thread, figure_, (*native_)->hold()});
        }
        ++step->depth;
        ++entries_;
        step_ = step;
    }

    void leave() {
        if (entries_ == 0) {
            throw Error(ErrorKind::misuse, "this hold has not been entered");
        }
        --entries_;
        if (--step_->depth == 0) {
            std::list<HeldStep> ended;
            ended.splice(ended.end(), held_steps(), step_);
            end_held_step(ended.front());
        }
    }

private:
    Held<Figure>* native_;  ///< The figure keeps it alive.
    nb::object figure_;
    std::list<HeldStep>::iterator step_;
    int entries_ = 0;
};

nb::list open_steps() {
    nb::list found;
    for (HeldStep& step : held_steps()) {
        if (step.thread == std::this_thread::get_id()) {
            step.borrows = step.borrows.is_valid() ? step.borrows : nb::dict();
            found.append(nb::make_tuple(step.figure, step.borrows));
        }
    }
    return found;
}

}  // namespace

void bind_text(nb::class_<Held<Text>> type) {
    const auto any = nb::arg().none();
    bind_layer_base(type);
    type.def(
        "move",
        [](Held<Text>& self, nb::handle x, nb::handle y) {
            const std::array place{from_python<double>({x, "x"}), from_python<double>({y, "y"})};
            unlocked([&] { self->move_to(place[0], place[1]); });
        },
        any, any);
}

void bind_steps(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<HoldBlock>(module, "Hold")
        .def(nb::init<Held<Figure>&, nb::object>())
        .def("__enter__", &HoldBlock::enter)
        .def(
            "__exit__", [](HoldBlock& self, nb::handle, nb::handle, nb::handle) { self.leave(); },
            any, any, any);
    module.def("open_steps", open_steps);
}

}  // namespace lightwell::python
