#include "saver.hpp"

#include <array>
#include <ctime>

#include <fmt/core.h>

#include "solver/state_file.hpp"

namespace lightwell::soliton {
namespace {

std::string unused_name() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 64> stem{};
    (void)std::strftime(stem.data(), stem.size(), "soliton-%Y%m%d-%H%M%S",
                        localtime_r(&now, &local));
    std::string name = fmt::format("{}.npz", stem.data());
    for (int number = 2; std::filesystem::exists(name); ++number) {
        name = fmt::format("{}-{}.npz", stem.data(), number);
    }
    return name;
}

}  // namespace

Saver::Saver(Solver& solver, std::optional<std::string> path)
    : solver_(solver), path_(std::move(path)), kept_(mark()) {}

std::string Saver::save() {
    std::string name = path_ ? *path_ : unused_name();
    save_state(solver_, name);
    last_file_ = name;
    kept_ = mark();
    return name;
}

bool Saver::has_work_to_rescue() const {
    return !solver_.has_blown_up() && (path_ || mark() != kept_);
}

std::optional<std::string> Saver::file() const {
    return mark() == kept_ ? last_file_ : std::nullopt;
}

}  // namespace lightwell::soliton
