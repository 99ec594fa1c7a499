#pragma once

#include <cstdint>
#include <mutex>
#include <thread>

#include "plot/scene.hpp"

namespace lightwell::view {

/// A live view's place at a scene: whether anyone watches it, and which updates it has answered.
class Watch {
public:
    using Clock = plot::Clock;

    /// The last update of a layer that followed a `due`.
    struct AskedUpdate {
        Clock::time_point time;
        std::uint64_t epoch;
    };

    /// Throws `misuse` in a forked child, if the parent was showing the scene.
    explicit Watch(plot::Scene& scene);

    [[nodiscard]] const plot::SceneMutex& scene_mutex() const { return sync_.mutex; }
    [[nodiscard]] plot::UpdateMeter& meter() const { return sync_.meter; }

    /// From the view's own thread.
    void set_watched(bool is_watched);
    /// From any thread. It is never watched again.
    void end();

    [[nodiscard]] AskedUpdate asked_update() const;
    /// Whether the last frame had that update.
    [[nodiscard]] bool has_shown(const AskedUpdate& update) const;

    enum class Work : std::uint8_t { on_host, on_device, none };
    /// What is being done with the scene at this moment. It does not wait.
    [[nodiscard]] Work work() const;

private:
    /// It needs the mutex.
    void tell_scene(bool is_watched);

    plot::SceneSync& sync_;
    std::mutex mutex_;
    std::thread::id thread_;
    bool is_watched_ = false;
    bool has_ended_ = false;
};

}  // namespace lightwell::view
