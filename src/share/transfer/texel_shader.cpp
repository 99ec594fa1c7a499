#include "share/transfer/texel_shader.hpp"

#include <limits>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "gl/program.hpp"

namespace lightwell::share {
namespace {

constexpr std::string_view vertex_source = R"(
uniform highp SAMPLER image;
uniform ivec3 origin, size, extent;
flat out uint word;

vec3 in_cube(vec2 place, int face) {
    vec2 at = 2.0 * place - 1.0;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return face < 2   ? vec3(side, -at.y, -side * at.x)
           : face < 4 ? vec3(at.x, side, side * at.y)
                      : vec3(side * at.x, -at.y, side);
}

float to_srgb(float light) {
    return light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1.0 / 2.4) - 0.055;
}

uint number(int index) {
    int part = index % COUNT, nth = index / COUNT;
    ivec3 at = origin + ivec3(nth % size.x, nth / size.x % size.y, nth / (size.x * size.y));
    vec3 place = (vec3(at) + 0.5) / vec3(extent);
    VECTOR texel = textureLod(image, COORDINATES, 0.0);
    return (EXPRESSION) & (0xFFFFFFFFu >> (32 - BITS));
}

void main() {
    word = 0u;
    for (int index = 0; index < 32 / BITS; ++index) {
        word |= number(gl_VertexID * (32 / BITS) + index) << (index * BITS);
    }
    gl_Position = vec4(0);
}
)";

bool is_signed(const Format& format) {
    return format.dtype == DType::int8 || format.dtype == DType::int16 ||
           format.dtype == DType::int32;
}

bool skips_srgb_decoding() {
    return gl::offers({}, "GL_EXT_texture_sRGB_decode");
}

/// The end of the sampler's type, and the coordinates that it takes.
std::pair<const char*, const char*> sampling_of(TextureKind kind) {
    switch (kind) {
        case TextureKind::cube: return {"Cube", "in_cube(place.xy, at.z)"};
        case TextureKind::texture_3d: return {"3D", "place"};
        case TextureKind::array_2d: return {"2DArray", "vec3(place.xy, at.z)"};
        default: return {"2D", "place.xy"};
    }
}

/// Makes one level of the bound texture give its texels as they are stored.
class PlainSampling : gl::Guard {
public:
    PlainSampling(const ImageStorage& texture, int level) : target_(texture.target()) {
        set(GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        set(GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        set(GL_TEXTURE_COMPARE_MODE, GL_NONE);
        set(GL_TEXTURE_BASE_LEVEL, level);
        if (texture.parameter(GL_TEXTURE_MAX_LEVEL) < level) {
            set(GL_TEXTURE_MAX_LEVEL, level);
        }
        for (int channel = 0; channel < 4; ++channel) {
            set(GL_TEXTURE_SWIZZLE_R + channel, GL_RED + channel);
        }
        if (texture.format().is_srgb() && skips_srgb_decoding()) {
            set(GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
        }
        if (texture.format().has_stencil() && gl::offers({.es = 31})) {
            set(GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
        }
    }

    ~PlainSampling() {
        for (const auto& [name, value] : previous_) {
            glTexParameteri(target_, name, value);
        }
    }

private:
    void set(GLenum name, GLint value) {
        GLint previous = 0;
        glGetTexParameteriv(target_, name, &previous);
        if (previous != value) {
            previous_.emplace_back(name, previous);
            glTexParameteri(target_, name, value);
        }
    }

    GLenum target_;
    gl::Bound no_sampler_{GL_SAMPLER, 0};
    std::vector<std::pair<GLenum, GLint>> previous_;
};

void require_replaceable_program() {
    const auto refuse = [](std::string_view when, std::string_view remedy) {
        core::fail(ErrorKind::misuse,
                   "OpenGL ES needs a shader to copy these texels, and cannot run one while {}; {}",
                   when, remedy);
    };
    if (gl::get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
        gl::get_integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0) {
        refuse("transform feedback is active", "pause or end that first");
    }
    GLint is_deleted = GL_FALSE;
    if (const GLint program = gl::get_integer(GL_CURRENT_PROGRAM); program != 0) {
        glGetProgramiv(program, GL_DELETE_STATUS, &is_deleted);
    }
    if (is_deleted != GL_FALSE) {
        refuse("the current program waits to be deleted", "delete that after its last use");
    }
}

}  // namespace

TexelEncoding encoding_for(const Format& wanted, const Format& stored) {
    const int bits = 8 * static_cast<int>(size_of(wanted.dtype));
    std::string value = stored.meaning == Meaning::alpha             ? "texel.a"
                        : stored.meaning == Meaning::luminance_alpha ? "texel.ra[part]"
                                                                     : "texel[part]";
    if (stored.is_srgb() && !skips_srgb_decoding()) {
        value = "(part < 3 ? to_srgb(texel[part]) : texel.a)";
    }
    if (wanted.dtype == DType::float32) {
        value = fmt::format("floatBitsToUint({})", value);
    } else if (wanted.dtype == DType::float16) {
        value = fmt::format("packHalf2x16(vec2({}, 0))", value);
    } else if (!wanted.is_integer()) {
        const int one = (1 << (is_signed(wanted) ? bits - 1 : bits)) - 1;
        value = fmt::format("int(round({} * {}.0))", value, one);
    }
    return {wanted.stored_channels(), bits, fmt::format("uint({})", value)};
}

GLuint TexelShader::program_for(const ImageStorage& texture, const TexelEncoding& encoding) {
    const Format& format = texture.format();
    const char* prefix = !format.is_integer() ? "" : is_signed(format) ? "i" : "u";
    const auto [shape, coordinates] = sampling_of(texture.spec().kind);
    const std::string source = fmt::format(
        "#version 300 es\n#define SAMPLER {0}sampler{1}\n#define VECTOR {0}vec4\n"
        "#define COORDINATES {2}\n#define COUNT {3}\n#define BITS {4}\n#define EXPRESSION {5}{6}",
        prefix, shape, coordinates, encoding.count, encoding.bits, encoding.expression,
        vertex_source);
    gl::Object& program = programs_[source];
    if (!program) {
        program =
            gl::make_program(words_.context(), source, "#version 300 es\nvoid main() {}", "word");
    }
    return program.name();
}

GLuint TexelShader::record(const ImageStorage& texture, int level, const Box& box,
                           const TexelEncoding& encoding) {
    require_replaceable_program();
    const std::int64_t numbers = std::int64_t{box.width} * box.height * box.depth * encoding.count;
    const std::int64_t words = (numbers * encoding.bits + 31) / 32;
    if (4 * words > std::numeric_limits<GLsizei>::max()) {
        core::fail(ErrorKind::too_large,
                   "OpenGL ES cannot copy {} of {} at once; the limit is 2 GiB",
                   core::format_bytes(4 * words), texture.format().name);
    }
    if (words_.size() < 4 * words) {
        words_.allocate(4 * words);
    }
    const GLuint program = program_for(texture, encoding);
    const gl::Bound in_use(GL_PROGRAM, program);
    const Box extent = texture.extent(level);
    glUniform1i(glGetUniformLocation(program, "image"), gl::active_texture_unit());
    glUniform3i(glGetUniformLocation(program, "origin"), box.x, box.y, box.z);
    glUniform3i(glGetUniformLocation(program, "size"), box.width, box.height, box.depth);
    glUniform3i(glGetUniformLocation(program, "extent"), extent.width, extent.height, extent.depth);
    const gl::Bound bound(texture.target(), texture.name());
    const PlainSampling sampling(texture, level);
    draw(static_cast<GLsizei>(words));
    return words_.name();
}

// The containers are made afresh, as the contexts of a share group do not share them.
void TexelShader::draw(GLsizei words) {
    gl::ContextState& context = words_.context();
    if (!unused_target_) {
        unused_target_ = gl::Object(context, gl::ObjectKind::renderbuffer);
        const gl::Bound bound(GL_RENDERBUFFER, unused_target_.name());
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    }
    const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
    const gl::Bound target(GL_DRAW_FRAMEBUFFER, framebuffer.name());
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              unused_target_.name());
    const gl::Object vertices(context, gl::ObjectKind::vertex_array);
    const gl::Bound no_attributes(GL_VERTEX_ARRAY, vertices.name());
    const gl::Bound output(GL_TRANSFORM_FEEDBACK_BUFFER, words_.name());
    GLuint feedback = 0;
    glGenTransformFeedbacks(1, &feedback);
    {
        const gl::Bound recording(GL_TRANSFORM_FEEDBACK, feedback);
        const bool was_discarding = glIsEnabled(GL_RASTERIZER_DISCARD) == GL_TRUE;
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, words_.name());
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, words);
        glEndTransformFeedback();
        if (!was_discarding) {
            glDisable(GL_RASTERIZER_DISCARD);
        }
    }
    glDeleteTransformFeedbacks(1, &feedback);
}

}  // namespace lightwell::share
