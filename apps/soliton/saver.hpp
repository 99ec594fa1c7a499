#pragma once

#include <optional>
#include <string>
#include <utility>

#include "solver/solver.hpp"

namespace lightwell::soliton {

/// Saves a solver's state to the user's file, or else each time under a new name.
class Saver {
public:
    Saver(Solver& solver, std::optional<std::string> path);

    /// Returns the file's name.
    std::string save();
    /// Whether a run that is cut short should save. It makes no new file for nothing.
    [[nodiscard]] bool has_work_to_rescue() const;

    /// Where the state as it stands was saved, if it was.
    [[nodiscard]] std::optional<std::string> file() const;

private:
    /// The steps and the energy, which tell one state of a run from another.
    using Mark = std::pair<std::int64_t, double>;
    [[nodiscard]] Mark mark() const { return {solver_.steps(), solver_.energy()}; }

    Solver& solver_;
    std::optional<std::string> path_;
    std::optional<std::string> last_file_;
    /// The last save, or the start, which the command line can make again.
    Mark kept_;
};

}  // namespace lightwell::soliton
