#include <lightwell/share/texture.hpp>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "share/object/handles.hpp"
#include "share/object/image_object.hpp"
#include "share/transfer/transfer.hpp"

namespace lightwell {
namespace {

share::ImageObject& object_of(const Texture& texture) {
    return static_cast<share::ImageObject&>(*share::Handles::object(texture));
}

std::shared_ptr<share::SharedObject> admit(share::ImageStorage storage,
                                           const ShareOptions& options) {
    gl::ContextState& context = storage.context();
    return context.admit(std::make_unique<share::ImageObject>(std::move(storage), options));
}

/// Whether the texture takes three axes as layers of one channel.
bool is_stack(const Texture& texture) {
    const TextureSpec spec = texture.spec();
    return spec.depth > 1 && share::format_of(spec.format).channels == 1;
}

/// Maps the texels that the array covers, for `copy(MappedTexels)`.
template <class Copy>
void transfer(const Texture& texture, Access access, const share::PixelArray& array,
              const TransferOptions& options, const Copy& copy) {
    const core::TraceRange range(access == Access::read ? "read texture" : "write texture");
    share::ImageObject& image = object_of(texture);
    gl::Turn turn = image.enter_unmapped(Rule::gl_use_while_mapped);
    const share::Request request = image.request(access, array.size, options);
    if (array.is_empty()) {
        return;
    }
    ImageMapping mapping;
    share::Handles::map(mapping, share::Handles::object(texture), request, array.queue);
    const bool is_host_mapped = image.report().route == Route::host_mapped;
    turn.unlock();
    const share::Format& format = image.storage().format();
    const share::Box& box = request.box;
    copy(share::MappedTexels{format, box, image.use().location, image.use().attachment,
                             image.storage().is(TextureKind::texture_3d)});
    mapping.unmap();
    if (is_host_mapped) {
        core::count_host_bytes(format.texel_bytes() * box.width * box.height * box.depth);
    }
}

}  // namespace

Texture Texture::create(const gl::Context& context, const TextureSpec& spec,
                        const ShareOptions& options) {
    share::ImageStorage storage(share::current_state(context, "a new texture"));
    storage.allocate(share::ImageStorage::checked(spec));
    storage.adopt(spec.kind, storage.name());  // A driver may store it in a wider format.
    return Texture(admit(std::move(storage), options));
}

Texture Texture::adopt(const gl::Context& context, std::uint32_t gl_name, TextureKind kind,
                       const ShareOptions& options) {
    share::ImageStorage storage(share::current_state(context, share::image_label(kind, gl_name)));
    storage.adopt(kind, gl_name);
    return Texture(admit(std::move(storage), options));
}

Texture Texture::from_array(const gl::Context& context, const ArrayView& array,
                            const TransferOptions& transfer, const ShareOptions& options) {
    const share::PixelArray pixels = share::as_pixels(array, transfer);
    Texture texture = create(context,
                             {pixels.has_layers ? TextureKind::texture_3d : TextureKind::texture_2d,
                              format_for(pixels.dtype, pixels.channels), pixels.size.width,
                              pixels.size.height, pixels.size.depth},
                             options);
    texture.write(array, transfer);
    return texture;
}

TextureSpec Texture::spec() const {
    const gl::Turn turn = object().context().take_turn();
    object().settle();
    return object_of(*this).storage().spec();
}

ImageMapping Texture::map(Stream stream, Access access, SubImage part) const {
    return share::map(*this, object().resolve(stream), access, part);
}

ImageMapping share::map(const Texture& texture, const core::Queue& queue, Access access,
                        SubImage part) {
    const gl::Turn turn = object_of(texture).context().take_turn();
    ImageMapping mapping;
    Handles::map(mapping, Handles::object(texture), object_of(texture).request(access, part),
                 queue);
    return mapping;
}

void Texture::write(const ArrayView& array, const TransferOptions& options) const {
    const share::PixelArray pixels = share::as_pixels(array, options, is_stack(*this));
    transfer(*this, Access::overwrite, pixels, options,
             [&](const share::MappedTexels& texels) { write_texels(texels, pixels, options); });
}

void Texture::write_nv12(const ArrayView& luma, const ArrayView& chroma, YuvEncoding encoding,
                         const TransferOptions& options) const {
    if (luma.dtype != DType::uint8 || chroma.dtype != DType::uint8 || luma.shape.rank() != 2 ||
        chroma.shape !=
            Dims(luma.shape[0] - luma.shape[0] / 2, luma.shape[1] - luma.shape[1] / 2, 2)) {
        core::fail(ErrorKind::invalid_argument,
                   "NV12 needs uint8 planes of (height, width) and (height / 2, width / 2, 2), not "
                   "{} {} and {} {}",
                   to_string(luma.dtype), to_string(luma.shape), to_string(chroma.dtype),
                   to_string(chroma.shape));
    }
    const share::PixelArray y = share::as_pixels(luma, {});
    const share::PixelArray uv = share::as_pixels(chroma, {});
    if (y.queue != uv.queue) {
        core::fail(ErrorKind::invalid_argument, "NV12's planes must share a device and a stream");
    }
    if (share::format_of(spec().format).is_integer()) {
        core::fail(ErrorKind::invalid_argument,
                   "{} holds integers, so it cannot take NV12's colours", object().label());
    }
    transfer(*this, Access::overwrite, y, options, [&](const share::MappedTexels& texels) {
        write_nv12_texels(texels, y, uv, encoding, options.flip);
    });
}

void Texture::read(const MutableArrayView& array, const TransferOptions& options) const {
    const share::PixelArray pixels = share::as_writable_pixels(array, options, is_stack(*this));
    transfer(*this, Access::read, pixels, options,
             [&](const share::MappedTexels& texels) { read_texels(pixels, texels, options); });
}

Array Texture::read(Device device, SubImage part) const {
    const share::Box box = object_of(*this).request(Access::read, part).box;
    const share::Format& format = share::format_of(spec().format);
    const std::array<std::int64_t, 4> axes{box.depth, box.height, box.width, format.channels};
    const bool has_channels = format.channels > 1;
    Array array(format.dtype,
                Dims(std::span(axes.begin() + (spec().kind == TextureKind::texture_3d ? 0 : 1),
                               axes.end() - (has_channels ? 0 : 1))),
                device);
    read(array.view(), {.level = part.level,
                        .layer = part.layer,
                        .channel_axis = has_channels ? ChannelAxis::last : ChannelAxis::none});
    return array;
}

void Texture::resize(int width, int height, int depth) const {
    const gl::Turn turn = object().context().take_turn();
    object_of(*this).resize(width, height, depth);
    object().note_gl_work();
}

}  // namespace lightwell
