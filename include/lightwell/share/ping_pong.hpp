#pragma once

#include <array>

#include <lightwell/share/batch.hpp>

namespace lightwell {

/// Both textures of a `PingPong` during one step.
class MappedStep : public MappedBatch {
public:
    /// The state so far, to read.
    [[nodiscard]] MappedImage source() const { return image(0); }
    /// The next state, to overwrite.
    [[nodiscard]] MappedImage target() const { return image(1); }
};

using StepMapping = UniqueMapping<MappedStep>;

/// Two like textures for an iteration that reads one and writes the other.
class PingPong {
public:
    [[nodiscard]] static PingPong create(const gl::Context& context, const TextureSpec& spec,
                                         const ShareOptions& options = {});

    /// The latest state.
    [[nodiscard]] const Texture& front() const { return textures_[0]; }
    [[nodiscard]] const Texture& back() const { return textures_[1]; }

    /// Maps the first level and layer of both in one handoff, and makes the target the front.
    StepMapping step(Stream stream);

    /// Exchanges front and back, as after OpenGL has drawn a step into the back.
    void swap() noexcept;

    /// The contents become undefined.
    void resize(int width, int height) const;

private:
    PingPong(const Texture& first, const Texture& second);

    std::array<Texture, 2> textures_;
    std::array<Batch, 2> steps_;
};

}  // namespace lightwell
