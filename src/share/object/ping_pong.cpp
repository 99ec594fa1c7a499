#include <lightwell/share/ping_pong.hpp>

namespace lightwell {

PingPong PingPong::create(const gl::Context& context, const TextureSpec& spec,
                          const ShareOptions& options) {
    return {Texture::create(context, spec, options), Texture::create(context, spec, options)};
}

PingPong::PingPong(const Texture& first, const Texture& second) : textures_{first, second} {
    for (std::size_t source = 0; source < 2; ++source) {
        steps_.at(source).add(textures_.at(source), Access::read);
        steps_.at(source).add(textures_.at(1 - source), Access::overwrite);
    }
}

StepMapping PingPong::step(Stream stream) {
    BatchMapping both = steps_[0].map(stream);
    StepMapping mapping;
    std::swap<MappedBatch>(mapping, both);
    swap();
    return mapping;
}

void PingPong::swap() noexcept {
    std::swap(textures_[0], textures_[1]);
    std::swap(steps_[0], steps_[1]);
}

void PingPong::resize(int width, int height) const {
    // A mapped one goes first, so that its refusal leaves both as they were.
    (back().is_mapped() ? back() : front()).resize(width, height);
    back().resize(width, height);
}

}  // namespace lightwell
