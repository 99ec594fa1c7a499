#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace lightwell::command {

// Each adds one subcommand, which does its work in its callback and throws to fail.

void add_doctor(CLI::App& app);
void add_list(CLI::App& app);
void add_save(CLI::App& app);
void add_show(CLI::App& app);

}  // namespace lightwell::command
