#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace lightwell::view {

class Audience;

/// The views of one page, in the order in which they opened. Any thread may use it.
class Tabs {
public:
    struct Tab {
        int number = 0;  ///< From 1, and never used twice.
        std::string name;
        std::shared_ptr<Audience> audience;
    };

    /// Returns its number.
    int add(std::string name, std::shared_ptr<Audience> audience);
    void remove(int number);

    [[nodiscard]] std::size_t size() const;
    /// With no number, the first.
    [[nodiscard]] std::optional<Tab> find(std::optional<int> number) const;
    /// The message that lists them, for a page that shows the tab `shown`.
    [[nodiscard]] std::string message(int shown) const;

private:
    mutable std::mutex mutex_;
    std::vector<Tab> tabs_;
    int last_number_ = 0;
};

}  // namespace lightwell::view
