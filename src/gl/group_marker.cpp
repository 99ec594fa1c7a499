#include "gl/group_marker.hpp"

#include <epoxy/gl.h>

#include <random>

namespace lightwell::gl {

// The limits of the level of detail are the only free numbers of a sampler in OpenGL ES 3.0.
GroupMarker::GroupMarker() {
    std::random_device random;
    std::uniform_real_distribution<float> level(1, 999);
    glGenSamplers(1, &sampler_);
    glSamplerParameterf(sampler_, GL_TEXTURE_MIN_LOD, -level(random));
    glSamplerParameterf(sampler_, GL_TEXTURE_MAX_LOD, level(random));
    token_ = read();
}

GroupMarker::Token GroupMarker::read() const {
    Token token{};
    glGetSamplerParameterfv(sampler_, GL_TEXTURE_MIN_LOD, &token.front());
    glGetSamplerParameterfv(sampler_, GL_TEXTURE_MAX_LOD, &token.back());
    return token;
}

bool GroupMarker::is_seen() const {
    return glIsSampler(sampler_) == GL_TRUE && read() == token_;
}

void GroupMarker::remove() {
    glDeleteSamplers(1, &sampler_);
}

}  // namespace lightwell::gl
