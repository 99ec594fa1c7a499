#include "share/route/image_storage.hpp"

#include <algorithm>
#include <bit>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"

namespace lightwell::share {
namespace {

constexpr int faces_of_a_cube = 6;

GLint level_parameter(GLenum target, int level, GLenum of_texture, GLenum of_renderbuffer) {
    GLint value = 0;
    if (target == GL_RENDERBUFFER) {
        glGetRenderbufferParameteriv(target, of_renderbuffer, &value);
    } else {
        glGetTexLevelParameteriv(target, level, of_texture, &value);
    }
    return value;
}

GLint level_format(GLenum target, int level) {
    return level_parameter(target, level, GL_TEXTURE_INTERNAL_FORMAT,
                           GL_RENDERBUFFER_INTERNAL_FORMAT);
}

/// The format of level 0, or null. OpenGL ES stores an unsized format in whatever type it was
/// given, and may still report it unsized.
const Format* stored_format(GLenum target, GLint internal) {
    const Format* usual = find_format(internal);
    if (usual == nullptr || internal == static_cast<GLint>(usual->id) || !gl::is_es() ||
        target == GL_RENDERBUFFER) {
        return usual;
    }
    const auto ask = [&](GLenum name) { return level_parameter(target, 0, name, GL_NONE); };
    if (usual->is_depth()) {
        return ask(GL_TEXTURE_DEPTH_SIZE) == 16 ? &format_of(PixelFormat::depth_component16)
                                                : usual;
    }
    const GLint bits = std::max(ask(GL_TEXTURE_RED_SIZE), ask(GL_TEXTURE_ALPHA_SIZE));
    if (bits == 0 || bits == 8) {  // Luminance has no query.
        return usual;
    }
    // Only floats are wider.
    const auto found = std::ranges::find_if(all_formats(), [&](const Format& each) {
        return each.meaning == usual->meaning && each.channels == usual->channels &&
               (bits == 16 || bits == 32) &&
               each.dtype == (bits == 16 ? DType::float16 : DType::float32);
    });
    return found != all_formats().end() ? &*found : nullptr;
}

/// Calls `action` with the target of each cube face, or once with the texture's own.
template <class Action>
void for_each_face(TextureKind kind, const Action& action) {
    const bool is_cube = kind == TextureKind::cube;
    for (int face = 0; face < (is_cube ? faces_of_a_cube : 1); ++face) {
        action(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : static_cast<GLenum>(kind));
    }
}

Box extent_of(const TextureSpec& spec, int level) {
    const auto halve = [&](int size) { return std::max(size >> level, 1); };
    return {.width = halve(spec.width),
            .height = halve(spec.height),
            .depth = spec.kind == TextureKind::texture_3d ? halve(spec.depth) : spec.depth};
}

bool has_depth(TextureKind kind) {
    return kind == TextureKind::texture_3d || kind == TextureKind::array_2d;
}

/// The most levels that a texture of this kind and size can have.
int full_chain(const TextureSpec& spec) {
    if (spec.kind == TextureKind::rectangle || spec.kind == TextureKind::renderbuffer) {
        return 1;
    }
    const int depth = spec.kind == TextureKind::texture_3d ? spec.depth : 1;
    return static_cast<int>(
        std::bit_width(static_cast<unsigned>(std::max({spec.width, spec.height, depth}))));
}

bool has_level(const TextureSpec& spec, int level, GLint format) {
    const Box wanted = extent_of(spec, level);
    bool found = true;
    for_each_face(spec.kind, [&](GLenum face) {
        const Box box = bound_level_extent(face, level);
        found = found && box.width == wanted.width && box.height == wanted.height &&
                level_format(face, level) == format &&
                (!has_depth(spec.kind) ||
                 level_parameter(face, level, GL_TEXTURE_DEPTH, GL_NONE) == wanted.depth);
    });
    return found;
}

GLenum size_limit_query(TextureKind kind) {
    if (kind == TextureKind::rectangle && gl::is_es()) {
        core::fail(ErrorKind::invalid_argument,
                   "OpenGL ES has no rectangle textures; use a 2D texture");
    }
    switch (kind) {
        case TextureKind::texture_2d:
        case TextureKind::array_2d: return GL_MAX_TEXTURE_SIZE;
        case TextureKind::rectangle: return GL_MAX_RECTANGLE_TEXTURE_SIZE;
        case TextureKind::cube: return GL_MAX_CUBE_MAP_TEXTURE_SIZE;
        case TextureKind::texture_3d: return GL_MAX_3D_TEXTURE_SIZE;
        case TextureKind::renderbuffer: return GL_MAX_RENDERBUFFER_SIZE;
    }
    core::fail(ErrorKind::invalid_argument,
               "target {:#06x} cannot be shared; 2D, rectangle, cube, 3D and 2D array textures and "
               "renderbuffers can",
               static_cast<unsigned>(kind));
}

/// Linear filters would leave such a texture incomplete.
bool needs_nearest(const Format& format) {
    return format.is_integer() ||
           (gl::is_es() && (format.is_depth() || (format.dtype == DType::float32 &&
                                                  format.id != PixelFormat::r11f_g11f_b10f &&
                                                  !gl::offers({}, "GL_OES_texture_float_linear"))));
}

constexpr const char* no_legacy_renderbuffers =
    "only a texture can have a luminance, alpha or intensity format";

}  // namespace

std::string describe(const TextureSpec& spec) {
    const Format* format = find_format(static_cast<GLint>(spec.format));
    return fmt::format("{}x{}{} {}{}", spec.width, spec.height,
                       spec.depth != 1 ? fmt::format("x{}", spec.depth) : "",
                       format != nullptr
                           ? std::string(format->name)
                           : fmt::format("format {:#06x}", static_cast<unsigned>(spec.format)),
                       spec.levels != 1 ? fmt::format(" with {} levels", spec.levels) : "");
}

std::string image_label(TextureKind kind, GLuint name) {
    return fmt::format("{} {}", kind == TextureKind::renderbuffer ? "renderbuffer" : "texture",
                       name);
}

Box bound_level_extent(GLenum target, int level) {
    return {.width = level_parameter(target, level, GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH),
            .height = level_parameter(target, level, GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT)};
}

Box ImageStorage::extent(int level) const {
    return extent_of(spec_, level);
}

GLint ImageStorage::parameter(GLenum name) const {
    const gl::Bound bound(target(), name_);
    GLint value = 0;
    glGetTexParameteriv(target(), name, &value);
    return value;
}

int ImageStorage::levels_for(const TextureSpec& resized) const {
    int levels = spec_.levels;
    if (!is(TextureKind::renderbuffer)) {
        const GLint filter = parameter(GL_TEXTURE_MIN_FILTER);
        const int sampled = std::min(parameter(GL_TEXTURE_MAX_LEVEL), 64) + 1;
        if (filter != GL_NEAREST && filter != GL_LINEAR && levels == full_chain(spec_)) {
            levels = std::max(levels, sampled);
        }
    }
    return std::min(levels, full_chain(resized));
}

TextureSpec ImageStorage::checked(TextureSpec spec) {
    const GLint limit = gl::get_integer(size_limit_query(spec.kind));
    const bool is_cube = spec.kind == TextureKind::cube;
    spec.format = format_of(spec.format).id;
    spec.depth = is_cube && spec.depth == 1 ? faces_of_a_cube : spec.depth;
    const auto require = [&](bool holds, ErrorKind kind, std::string_view why) {
        if (!holds) {
            core::fail(kind, "cannot make a texture of {}: {}", describe(spec), why);
        }
    };
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    require(std::min({spec.width, spec.height, spec.depth}) > 0, invalid, "it is empty");
    require(has_depth(spec.kind) || spec.depth == (is_cube ? faces_of_a_cube : 1), invalid,
            "only 3D and array textures have a depth");
    require(!is_cube || spec.width == spec.height, invalid, "a cube's faces are square");
    require(spec.kind != TextureKind::texture_3d || !format_of(spec.format).is_depth(), invalid,
            "a 3D texture cannot hold depth");
    require(spec.kind != TextureKind::renderbuffer || !format_of(spec.format).is_legacy(), invalid,
            no_legacy_renderbuffers);
    require(spec.levels >= 1 && spec.levels <= full_chain(spec), invalid,
            fmt::format("it can have 1 to {} levels", full_chain(spec)));
    const GLint depth_limit =
        spec.kind == TextureKind::array_2d ? gl::get_integer(GL_MAX_ARRAY_TEXTURE_LAYERS) : limit;
    require(std::max(spec.width, spec.height) <= limit && spec.depth <= depth_limit,
            ErrorKind::too_large,
            fmt::format("OpenGL's limit is {} a side and {} deep", limit, depth_limit));
    return spec;
}

void ImageStorage::allocate(const TextureSpec& spec) {
    const bool is_new = name_ == 0;
    const int old_levels = spec_.levels;
    spec_ = spec;
    format_ = &format_of(spec.format);
    if (is_new) {
        owned_ = gl::Object(*context_, is(TextureKind::renderbuffer) ? gl::ObjectKind::renderbuffer
                                                                     : gl::ObjectKind::texture);
        name_ = owned_.name();
    }
    const gl::ErrorScope errors;
    const gl::Bound bound(target(), name_);
    if (is(TextureKind::renderbuffer)) {
        glRenderbufferStorage(target(), static_cast<GLenum>(spec.format), spec.width, spec.height);
    } else {
        const gl::Bound no_pixels(GL_PIXEL_UNPACK_BUFFER, 0);
        for (int level = 0; level < std::max(spec.levels, old_levels); ++level) {
            specify_level(level);
        }
        if (is_new) {
            set_sampling();
        }
    }
    if (const GLenum error = errors.take(); error != GL_NO_ERROR) {
        core::fail(
            error == GL_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::invalid_argument,
            "cannot give {} storage of {}: {}", image_label(spec.kind, name_), describe(spec),
            error == GL_OUT_OF_MEMORY ? "OpenGL is out of memory"
            : !is_new                 ? "glTexStorage has fixed its size"
            : format_->is_legacy()    ? "this OpenGL does not offer that; use a compatibility "
                                        "profile, or an R or RG format"
                                      : "this OpenGL does not offer that");
    }
    core::count_allocation();
}

void ImageStorage::specify_level(int level) const {
    const Box box = level < spec_.levels ? extent(level) : Box{.depth = 0};
    const PixelLayout pixels = format_->es_layout();
    const GLenum layout = pixels.format;
    const GLenum type = gl::is_es() || format_->has_stencil() ? pixels.type : format_->gl_type();
    // OpenGL ES names its legacy formats by the layout alone.
    const bool is_unsized = gl::is_es() && format_->is_legacy() && format_->dtype == DType::uint8 &&
                            format_->meaning != Meaning::intensity && !format_->is_integer();
    const GLint internal =
        is_unsized ? static_cast<GLint>(layout) : static_cast<GLint>(spec_.format);
    for_each_face(spec_.kind, [&](GLenum face) {
        if (has_depth(spec_.kind)) {
            glTexImage3D(face, level, internal, box.width, box.height, box.depth, 0, layout, type,
                         nullptr);
        } else {
            glTexImage2D(face, level, internal, box.width, box.height, 0, layout, type, nullptr);
        }
    });
}

void ImageStorage::set_sampling() const {
    const bool is_nearest = needs_nearest(*format_);
    const GLint filter = is_nearest ? GL_NEAREST : GL_LINEAR;
    const GLint mip_filter = is_nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    glTexParameteri(target(), GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target(), GL_TEXTURE_MIN_FILTER, spec_.levels > 1 ? mip_filter : filter);
    glTexParameteri(target(), GL_TEXTURE_MAX_LEVEL, spec_.levels - 1);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTexParameteri(target(), axis, GL_CLAMP_TO_EDGE);
    }
}

bool ImageStorage::exists() const {
    return (is(TextureKind::renderbuffer) ? glIsRenderbuffer(name_) : glIsTexture(name_)) ==
           GL_TRUE;
}

bool ImageStorage::can_be_queried() const {
    return is(TextureKind::renderbuffer) || gl::describes_textures();
}

std::optional<TextureSpec> ImageStorage::query() const {
    if (!can_be_queried()) {
        return spec_;
    }
    const gl::ErrorScope errors;
    const gl::Bound bound(target(), name_);
    if (errors.take() != GL_NO_ERROR ||
        (is(TextureKind::renderbuffer) &&
         level_parameter(target(), 0, GL_NONE, GL_RENDERBUFFER_SAMPLES) != 0)) {
        return std::nullopt;
    }
    const GLenum face = is(TextureKind::cube) ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target();
    const Box box = bound_level_extent(face, 0);
    const GLint internal = level_format(face, 0);
    const Format* format = stored_format(face, internal);
    TextureSpec spec{spec_.kind,
                     format != nullptr ? format->id : static_cast<PixelFormat>(internal),
                     box.width,
                     box.height,
                     is(TextureKind::cube) ? faces_of_a_cube : 1,
                     0};
    if (has_depth(spec.kind)) {
        spec.depth = level_parameter(face, 0, GL_TEXTURE_DEPTH, GL_NONE);
    }
    while (spec.levels < full_chain(spec) && has_level(spec, spec.levels, internal)) {
        ++spec.levels;
    }
    return spec;
}

void ImageStorage::adopt(TextureKind kind, GLuint name) {
    (void)size_limit_query(kind);
    ImageStorage candidate(*context_);
    candidate.spec_.kind = kind;
    candidate.name_ = name;
    const auto refuse = [&](std::string_view why) {
        core::fail(ErrorKind::invalid_argument, "{} cannot be shared: {}", image_label(kind, name),
                   why);
    };
    if (!candidate.exists()) {
        refuse("this OpenGL context has none of that name; bind it and give it storage first");
    }
    if (!candidate.can_be_queried()) {
        if (owned_) {
            return;  // It is as `allocate` left it.
        }
        core::fail(ErrorKind::unavailable, "{} cannot be adopted: {}, or Texture::create",
                   image_label(kind, name), gl::no_texture_descriptions);
    }
    const TextureSpec spec = candidate.query().value_or(TextureSpec{.levels = -1});
    if (spec.levels < 0) {
        refuse("it is of another kind than the one given, or multisampled");
    }
    if (spec.levels == 0) {
        refuse("its level 0 has no storage, or lacks a face");
    }
    if (find_format(static_cast<GLint>(spec.format)) == nullptr) {
        refuse(fmt::format("it is {}, which is not a PixelFormat", describe(spec)));
    }
    if (format_of(spec.format).id != spec.format) {
        refuse("its channels have fewer than 8 bits; give it a sized format such as GL_RGBA8");
    }
    if (kind == TextureKind::renderbuffer && format_of(spec.format).is_legacy()) {
        refuse(no_legacy_renderbuffers);
    }
    name_ = name;
    spec_ = spec;
    format_ = &format_of(spec.format);
}

}  // namespace lightwell::share
