#pragma once

#include <stdexcept>
#include <string>

namespace lightwell::share {

/// Thrown by a back end that cannot serve, so that the next is tried. Users never see it.
class Refused : public std::runtime_error {
public:
    Refused(const std::string& reason, const std::string& remedy)
        : std::runtime_error(reason), remedy_(remedy) {}

    [[nodiscard]] const char* remedy() const { return remedy_.what(); }

private:
    std::runtime_error remedy_;  ///< A string whose copying cannot throw.
};

}  // namespace lightwell::share
