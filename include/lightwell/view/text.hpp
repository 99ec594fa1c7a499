#pragma once

#include <memory>
#include <string>

namespace lightwell {

namespace plot {
struct Annotation;
}

/// A handle to text in a `Figure`. No call waits.
class Text {
public:
    /// The words appear with the updates made before them.
    void update(std::string text);
    /// So does the place, which is in the coordinates that the text was added in. Throws
    /// `invalid_argument` unless it is finite.
    void move_to(double x, double y);

    /// Takes it out of its figure for good. The handle then changes nothing.
    void remove();
    void set_visible(bool is_visible);
    /// False too once it has been removed or cleared away.
    [[nodiscard]] bool is_visible() const;

private:
    friend class Axes;
    explicit Text(std::shared_ptr<plot::Annotation> annotation);

    std::shared_ptr<plot::Annotation> annotation_;
};

}  // namespace lightwell
