#pragma once

#include <memory>

namespace lightwell {

namespace plot {
class Layer;
}

/// What the handles to all of a figure's layers can do. Copies are the same layer.
class Layer {
public:
    /// Takes the layer out of its figure for good, and frees its data. A later update throws
    /// `misuse`. For a layer that borrows arrays, it waits for any frame that is reading them.
    void remove();

    /// An invisible layer takes updates, but is absent from the picture, the limits, the legend,
    /// the colour bar and the cursor. It does not wait.
    void set_visible(bool is_visible);
    /// False too once it has been removed or cleared away.
    [[nodiscard]] bool is_visible() const;

protected:
    explicit Layer(std::shared_ptr<plot::Layer> layer);

private:
    std::shared_ptr<plot::Layer> any_layer_;
};

}  // namespace lightwell
