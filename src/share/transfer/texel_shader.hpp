#pragma once

#include <map>
#include <string>

#include "share/route/buffer_storage.hpp"
#include "share/route/image_storage.hpp"

namespace lightwell::share {

/// How to write each texel down: as `count` numbers of `bits` bits, with no gaps.
struct TexelEncoding {
    int count;
    int bits;  ///< 8, 16 or 32.
    /// GLSL that gives number `part` of the sampled `texel`, as a `uint`.
    std::string expression;
};

/// What a mapping holds in the format `wanted`, from a texture of the format `stored`.
[[nodiscard]] TexelEncoding encoding_for(const Format& wanted, const Format& stored);

/// Copies texels into a buffer in OpenGL ES, which has no `glGetTexImage` and renders to few
/// formats. A vertex shader samples them, and transform feedback records its words.
class TexelShader {
public:
    explicit TexelShader(gl::ContextState& context) : words_(context) {}

    /// Returns a buffer that holds the box until the next call. Throws `misuse` where the user's
    /// state could not be put back.
    [[nodiscard]] GLuint record(const ImageStorage& texture, int level, const Box& box,
                                const TexelEncoding& encoding);

private:
    [[nodiscard]] GLuint program_for(const ImageStorage& texture, const TexelEncoding& encoding);
    void draw(GLsizei words);

    std::map<std::string, gl::Object> programs_;  ///< By their source.
    BufferStorage words_;
    gl::Object unused_target_;  ///< Even a draw that is discarded needs a complete framebuffer.
};

}  // namespace lightwell::share
