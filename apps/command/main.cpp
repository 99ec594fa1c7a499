#include <csignal>
#include <cstdio>
#include <new>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include <lightwell/core/version.hpp>

#include "report.hpp"
#include "subcommands.hpp"

namespace lightwell::command {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

int run(int argc, char** argv) {
    CLI::App app("Shows arrays, in a window or a browser, or as a picture or a video.",
                 "lightwell");
    app.set_version_flag("--version", "lightwell " + std::string(version()));
    // The last of a repeated option wins, so that an alias can be overridden.
    app.option_defaults()->take_last();
    app.require_subcommand(0, 1);
    add_show(app);
    add_list(app);
    add_save(app);
    add_doctor(app);
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("a subcommand");
        }
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        report(std::string(error.what()) + " (see --help)");
        return usage_status;
    }
    return 0;
}

}  // namespace
}  // namespace lightwell::command

int main(int argc, char** argv) {
    using namespace lightwell::command;
    // A closed pipe or a file size limit should give a message and a clean-up, not a silent death.
    (void)std::signal(SIGPIPE, SIG_IGN);
    (void)std::signal(SIGXFSZ, SIG_IGN);
    try {
        return run(argc, argv);
    } catch (const std::bad_alloc&) {
        (void)std::fputs("lightwell: out of memory\n", stderr);
    } catch (const std::exception& error) {
        report(error.what());
    }
    return failure_status;
}
