#pragma once

#include <set>
#include <string>

namespace lightwell::test {

/// Makes one call fail, of all those to CUDA, OpenGL, Vulkan and nvJPEG that can. A kernel's launch
/// fails through the call that comes just before it. Make it after a first viewer has drawn, and
/// while none is open; and let it outlive them all.
class Faults {
public:
    explicit Faults(bool with_cuda);
    ~Faults();
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;

    /// Lets so many calls pass, and fails the next.
    static void arm(int calls);
    /// Fails the next call to that function.
    static void arm(const std::string& function);
    /// Returns the name of the call that failed; empty if it did not come to that.
    static std::string disarm();
    /// That name, from the failure until the next `arm`.
    [[nodiscard]] static std::string last_failed();
    /// The functions that have been called while it was armed, but for the most routine.
    [[nodiscard]] static std::set<std::string> called();
};

}  // namespace lightwell::test
