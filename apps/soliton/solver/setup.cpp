#include "solver/setup.hpp"

#include "solver/text.hpp"

namespace lightwell::soliton {
namespace {

/// Within these, no product that a theory forms can overflow.
constexpr double smallest = 1e-12;
constexpr double largest = 1e12;

Lattice checked_lattice(std::int64_t grid, double box) {
    constexpr int fewest_sites = 8;
    constexpr int most_sites = 1 << 18;
    if (grid < fewest_sites) {
        refuse("a grid of {} is too small for the stencil; it must be at least {}", grid,
               fewest_sites);
    }
    if (grid > most_sites) {
        refuse("a grid of {} is too large for any memory", grid);
    }
    if (!(box >= smallest && box <= largest)) {
        refuse("the box must be positive, from {:g} to {:g}, not {}", smallest, largest, box);
    }
    return {static_cast<int>(grid), box};
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find(',', start) - start));
    }
    return parts;
}

}  // namespace

Setup::Setup(std::string_view theory_name, std::int64_t grid, std::optional<double> box)
    : theory(&theories()[index_of("theory", theory_name, theories())]),
      lattice(checked_lattice(grid, box.value_or(theory->box))) {
    for (const Parameter& parameter : theory->parameters) {
        parameters[parameter.name] = parameter.initial;
    }
}

void Setup::set(std::string_view name, std::string_view value) {
    const std::string what = fmt::format("{} parameter", theory->name);
    const Parameter& parameter = theory->parameters[index_of(what, name, theory->parameters)];
    set(parameter, parameter.choices.empty()
                       ? parse_number(parameter.name, value)
                       : static_cast<double>(index_of(parameter.name, value, parameter.choices)));
}

void Setup::set(const Parameter& parameter, double value) {
    if (parameter.allows != nullptr && !parameter.allows(value)) {
        refuse("{} is {}, and must be {}", parameter.name, value, parameter.rule);
    }
    if (!(std::fabs(value) <= largest)) {
        refuse("{} is {}, and its magnitude must be at most {:g}", parameter.name, value, largest);
    }
    parameters[parameter.name] = value;
}

std::string Setup::value_of(const Parameter& parameter) const {
    const double value = parameters.at(parameter.name);
    return parameter.choices.empty()
               ? fmt::format("{}", value)
               : std::string(parameter.choices[static_cast<std::size_t>(value)]);
}

Placement Setup::parse_placement(std::string_view text) const {
    const std::vector<std::string_view> parts = split_at_commas(text);
    if (parts.size() < 3 || parts.size() > 5) {
        refuse("a placement is X,Y,WINDING[,ANSATZ[,DEGREES]], not {}", quote(text));
    }
    constexpr int most_turns = 32;
    const double winding = parse_number("a winding number", parts[2]);
    if (winding != std::floor(winding) || std::fabs(winding) > most_turns) {
        refuse("a winding number is whole, from -{0} to {0}, not {1}", most_turns, winding);
    }
    const std::vector<Ansatz> kinds = ansatzes();
    const bool names_ansatz = parts.size() > 3 && !parts[3].empty();
    const Placement placement{
        parse_number("a placement's X", parts[0]), parse_number("a placement's Y", parts[1]),
        static_cast<int>(winding), kinds[names_ansatz ? index_of("ansatz", parts[3], kinds) : 0],
        parts.size() > 4 ? std::fmod(parse_number("an angle", parts[4]), 360) * pi / 180 : 0};
    (void)seed_for(placement);
    return placement;
}

bool Setup::contains(double x, double y) const {
    return std::fabs(x) <= lattice.box / 2 && std::fabs(y) <= lattice.box / 2;
}

Seed Setup::seed_for(const Placement& placement) const {
    if (!contains(placement.x, placement.y)) {
        refuse("the placement at {0},{1} is outside the box, which runs from -{2} to {2}",
               placement.x, placement.y, lattice.box / 2);
    }
    if (placement.winding == 0 && !theory->has_winding_zero) {
        refuse("{} has no soliton of winding number 0", theory->name);
    }
    Seed seed{placement.x, placement.y, std::abs(placement.winding),
              placement.winding < 0 ? -placement.ansatz.sense : placement.ansatz.sense, 0};
    seed.phase = placement.ansatz.phase - seed.turns() * placement.angle;
    return seed;
}

std::string Setup::summary() const {
    std::string text(theory->name);
    for (const Parameter& parameter : theory->parameters) {
        text += fmt::format(", {}={}", parameter.name, value_of(parameter));
    }
    return text;
}

void Flow::check() const {
    if (dt && !(*dt > 0 && std::isfinite(*dt))) {
        refuse("the time step must be more than 0, not {}", *dt);
    }
    if (!(tolerance >= 0 && std::isfinite(tolerance))) {
        refuse("the tolerance must be 0 or more, not {}", tolerance);
    }
}

}  // namespace lightwell::soliton
