#pragma once

#include <optional>

namespace lightwell::plot {

/// Remembers what a result was made from, so that it is made again only when that changes.
template <class Key>
class Cached {
public:
    /// Runs `work` unless it last ran for an equal key. If it throws, nothing is remembered, as it
    /// may have spoilt the earlier result.
    template <class Work>
    void update(const Key& key, const Work& work) {
        if (!holds(key)) {
            forget();
            work();
            key_ = key;
        }
    }

    [[nodiscard]] bool holds(const Key& key) const { return key_ == key; }
    /// Empty while there is no result.
    [[nodiscard]] const std::optional<Key>& key() const { return key_; }
    void forget() { key_.reset(); }

private:
    std::optional<Key> key_;
};

}  // namespace lightwell::plot
