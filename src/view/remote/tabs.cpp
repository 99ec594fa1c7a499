#include "view/remote/tabs.hpp"

#include <utility>

#include <fmt/core.h>

#include "view/remote/protocol.hpp"

namespace lightwell::view {

int Tabs::add(std::string name, std::shared_ptr<Audience> audience) {
    const std::scoped_lock lock(mutex_);
    tabs_.push_back({++last_number_, std::move(name), std::move(audience)});
    return last_number_;
}

void Tabs::remove(int number) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(tabs_, [&](const Tab& tab) { return tab.number == number; });
}

std::size_t Tabs::size() const {
    const std::scoped_lock lock(mutex_);
    return tabs_.size();
}

std::optional<Tabs::Tab> Tabs::find(std::optional<int> number) const {
    const std::scoped_lock lock(mutex_);
    for (const Tab& tab : tabs_) {
        if (tab.number == number.value_or(tab.number)) {
            return tab;
        }
    }
    return std::nullopt;
}

std::string Tabs::message(int shown) const {
    const std::scoped_lock lock(mutex_);
    std::string text = fmt::format("tabs {}", shown);
    for (const Tab& tab : tabs_) {
        text += fmt::format("\n{} {}", tab.number, protocol::one_line(tab.name));
    }
    return text;
}

}  // namespace lightwell::view
