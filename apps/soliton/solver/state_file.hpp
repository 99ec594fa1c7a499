#pragma once

#include <filesystem>

#include "solver/solver.hpp"

namespace lightwell::soliton {

/// Replaces the file whole or not at all, and never with a flow that has blown up.
void save_state(Solver& solver, const std::filesystem::path& path);

/// Throws `bad_file`, naming the fault, or `io`.
[[nodiscard]] State load_state(const std::filesystem::path& path);

}  // namespace lightwell::soliton
