// `lightwell list` and `lightwell save`.

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <lightwell/core/error.hpp>
#include <lightwell/io/png.hpp>
#include <lightwell/view/running.hpp>

#include "paths.hpp"
#include "subcommands.hpp"

namespace lightwell::command {
namespace {

using Json = nlohmann::ordered_json;

std::string id_of(const RunningView& view) {
    return fmt::format("{}.{}", view.process, view.number);
}

/// Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, bool is_ascii) {
    return value.dump(2, ' ', is_ascii, Json::error_handler_t::replace);
}

/// The name as it is, or as a JSON string if it has anything that a terminal would act on.
std::string printable(const std::string& name) {
    const auto has = [&](std::string_view start, unsigned char least, unsigned char most) {
        for (std::size_t index = start.size(); index < name.size(); ++index) {
            const auto byte = static_cast<unsigned char>(name[index]);
            if (byte >= least && byte <= most &&
                name.compare(index - start.size(), start.size(), start) == 0) {
                return true;
            }
        }
        return false;
    };
    const bool has_controls = has("", 0, 0x1F) || has("", 0x7F, 0x7F) || has("\xC2", 0x80, 0x9F);
    const bool reorders_text = has("\xE2\x80", 0xA8, 0xAE) || has("\xE2\x81", 0xA6, 0xA9);
    const bool is_malformed = dump(name, false).find("\uFFFD") != std::string::npos;
    return has_controls || reorders_text || is_malformed ? dump(name, true) : name;
}

std::size_t characters_in(const std::string& text) {
    return std::count_if(text.begin(), text.end(),
                         [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string as_table(const std::vector<RunningView>& views) {
    // A longer name pushes along only its own row.
    constexpr std::size_t widest = 40;
    std::size_t width = std::string_view("NAME").size();
    for (const RunningView& view : views) {
        const std::size_t its_own = characters_in(printable(view.name));
        width = its_own <= widest ? std::max(width, its_own) : width;
    }
    const auto row = [&](std::string name, const auto& process, const std::string& address) {
        name.append(width - std::min(width, characters_in(name)), ' ');
        return fmt::format("{}  {:<7}  {}\n", name, process, address);
    };
    std::string text = row("NAME", "PROCESS", "ADDRESS");
    for (const RunningView& view : views) {
        text += row(printable(view.name), view.process, view.url.empty() ? view.place : view.url);
    }
    return text;
}

std::string as_json(const std::vector<RunningView>& views) {
    Json all = Json::array();
    for (const RunningView& view : views) {
        all.push_back({{"name", view.name},
                       {"pid", view.process},
                       {"url", view.url.empty() ? Json() : Json(view.url)},
                       {"place", view.place},
                       {"id", id_of(view)}});
    }
    return dump(all, true) + '\n';
}

void list_views(bool is_json) {
    const std::vector<RunningView> views = running_views();
    const std::string text = is_json         ? as_json(views)
                             : views.empty() ? "No views are running on this machine.\n"
                                             : as_table(views);
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0) {
        throw Error(ErrorKind::io, "cannot write the list to standard output");
    }
}

/// By its name, or else by its id or its process.
RunningView find_view(const std::string& word) {
    std::vector<RunningView> views = running_views();
    const bool is_name = std::any_of(views.begin(), views.end(),
                                     [&](const RunningView& view) { return view.name == word; });
    std::erase_if(views, [&](const RunningView& view) {
        return is_name ? view.name != word
                       : id_of(view) != word && std::to_string(view.process) != word;
    });
    if (views.empty()) {
        throw Error(ErrorKind::invalid_argument,
                    fmt::format("no running view is named '{}'; `lightwell list` shows those of "
                                "this machine",
                                printable(word)));
    }
    if (views.size() > 1) {
        std::string ids;
        for (const RunningView& view : views) {
            ids += (ids.empty() ? "" : ", ") + id_of(view);
        }
        throw Error(
            ErrorKind::invalid_argument,
            fmt::format("{} views {} '{}'; choose one by its PROCESS.NUMBER: {}", views.size(),
                        is_name ? "are named" : "run in process", printable(word), ids));
    }
    return views.front();
}

struct SaveRequest {
    std::string name;
    std::string file;
    double timeout = 10;
};

void save_view(const SaveRequest& request) {
    if (!(request.timeout > 0)) {
        throw CLI::ValidationError("--timeout", "it takes a number of seconds above 0");
    }
    check_png_name("save", request.file);
    const std::chrono::duration<double> timeout(request.timeout);
    write_png(request.file, take_picture(find_view(request.name), timeout));
}

}  // namespace

void add_list(CLI::App& app) {
    CLI::App* command = app.add_subcommand(
        "list", "Print the name, process and address of each of your running views");
    const auto is_json = std::make_shared<bool>(false);
    command->add_flag("--json", *is_json, "Print the list as JSON");
    command->callback([is_json] { list_views(*is_json); });
}

void add_save(CLI::App& app) {
    const auto request = std::make_shared<SaveRequest>();
    CLI::App* command = app.add_subcommand("save", "Take a picture of a running view");
    const auto add_word = [&](const char* name, std::string& word, const char* help) {
        command->add_option(name, word, help)
            ->type_name("")
            ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
            ->required();
    };
    add_word("NAME", request->name, "The view's name or process, as `lightwell list` prints it");
    add_word("FILE", request->file, "The PNG to write");
    command->add_option("--timeout", request->timeout, "How long to wait for it (default: 10)")
        ->type_name("SECONDS");
    command->callback([request] { save_view(*request); });
}

}  // namespace lightwell::command
