#include "gil.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <exception>

#include <lightwell/core/error.hpp>

#include "options.hpp"

namespace lightwell::python {
namespace {

thread_local bool is_unlocked = false;
thread_local std::vector<std::string>* collected = nullptr;

void print_warning(std::string_view message) {
    (void)std::fprintf(stderr, "lightwell: warning: %.*s\n", static_cast<int>(message.size()),
                       message.data());
}

/// Python ends a daemon thread that wants the GIL during shutdown by unwinding it, which would
/// abort the process in a destructor. The thread sleeps until the exit instead.
template <class Call>
auto unless_python_ends(const Call& call) {
    try {
        return call();
    } catch (const abi::__forced_unwind&) {
        for (;;) {
            pause();
        }
    }
}

void relock(PyThreadState* state) {
    unless_python_ends([&] { PyEval_RestoreThread(state); });
    is_unlocked = false;
}

}  // namespace

Unlocked::Unlocked() {
    if (!std::exchange(is_unlocked, true)) {
        exceptions_ = std::uncaught_exceptions();
        collected = &warnings_;
        state_ = PyEval_SaveThread();
    }
}

Unlocked::~Unlocked() noexcept(false) {
    if (state_ == nullptr) {
        return;
    }
    collected = nullptr;
    relock(state_);
    for (const std::string& message : warnings_) {
        if (std::uncaught_exceptions() > exceptions_ || !python_is_alive()) {
            print_warning(message);
        } else {
            nb::module_::import_("lightwell._errors").attr("warn")(to_python(message));
        }
    }
}

void warn_once(std::string_view message) {
    static std::atomic<bool> has_printed = false;
    if (collected == nullptr) {
        if (!has_printed.exchange(true)) {
            print_warning(message);
        }
    } else if (std::ranges::find(*collected, message) == collected->end()) {
        collected->emplace_back(message);
    }
}

void Unlocked::collect_warnings() {
    set_warning_handler([](std::string_view message) {
        if (collected != nullptr) {
            collected->emplace_back(message);
        } else {
            print_warning(message);
        }
    });
}

void unlocked_quietly(void (*work)(void*), void* argument) noexcept {
    PyThreadState* state = std::exchange(is_unlocked, true) ? nullptr : PyEval_SaveThread();
    try {
        work(argument);
    } catch (const std::exception& error) {
        print_warning(error.what());
    }
    if (state != nullptr) {
        relock(state);
    }
}

bool call_from_own_thread(const char* function, const std::function<nb::tuple()>& arguments) {
    if (!python_is_alive()) {
        return false;
    }
    const PyGILState_STATE state = unless_python_ends(PyGILState_Ensure);
    bool is_true = false;
    try {
        const nb::object callable = nb::module_::import_("lightwell._events").attr(function);
        const nb::tuple given = arguments();
        const nb::object result = nb::steal(
            unless_python_ends([&] { return PyObject_CallObject(callable.ptr(), given.ptr()); }));
        if (!result.is_valid()) {
            throw nb::python_error();
        }
        is_true = result.is(Py_True);
    } catch (nb::python_error& error) {
        error.discard_as_unraisable("a handler of a Lightwell figure");
    }
    PyGILState_Release(state);
    return is_true;
}

bool python_is_alive() noexcept {
    return Py_IsInitialized() != 0;
}

}  // namespace lightwell::python
