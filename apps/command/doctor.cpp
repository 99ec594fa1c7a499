#include <cstdio>
#include <memory>
#include <string>

#include <CLI/CLI.hpp>

#include <lightwell/core/error.hpp>
#include <lightwell/share/doctor.hpp>
#include <lightwell/view/window.hpp>

#include "subcommands.hpp"

namespace lightwell::command {
namespace {

struct DoctorRequest {
    bool json = false;
    bool window = false;
};

/// A window's OpenGL is the display's, which need not be the one that EGL offers without it.
Diagnosis diagnose_in_window() {
    const Window window(Figure({.size = Size{320, 240}}));
    return diagnose(window.context());
}

void run(const DoctorRequest& request) {
    // The report says all that a warning would.
    set_warning_handler([](std::string_view /*message*/) {});
    const Diagnosis diagnosis = request.window ? diagnose_in_window() : diagnose();
    const std::string text = request.json ? to_json(diagnosis) + '\n' : to_string(diagnosis);
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0) {
        throw Error(ErrorKind::io, "cannot write the report to standard output");
    }
    if (!diagnosis.ok()) {
        throw Error(ErrorKind::unavailable, "the doctor found a problem");
    }
}

}  // namespace

void add_doctor(CLI::App& app) {
    const auto request = std::make_shared<DoctorRequest>();
    CLI::App* command =
        app.add_subcommand("doctor", "Try each way from CUDA and the CPU to OpenGL, and report");
    command->add_flag("--json", request->json, "Print the report as JSON");
    command->add_flag("--window", request->window, "Try a window's OpenGL, not headless EGL");
    command->callback([request] { run(*request); });
}

}  // namespace lightwell::command
