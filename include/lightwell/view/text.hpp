#pragma once

#include <memory>
#include <string>

namespace lightwell {

namespace plot {
struct Annotation;
}

/// A handle to text in a `Figure`.
class Text {
public:
    void update(std::string text);

private:
    friend class Axes;
    explicit Text(std::shared_ptr<plot::Annotation> annotation);

    std::shared_ptr<plot::Annotation> annotation_;
};

}  // namespace lightwell
