#include <lightwell/core/error.hpp>
#include <lightwell/share/copy.hpp>
#include <lightwell/share/framebuffer_reader.hpp>
#include <lightwell/share/pixel_format_facts.hpp>
#include <lightwell/share/texture_mirror.hpp>

#include "sharing.hpp"

namespace lightwell::python {

template <>
TextureKind from_python(Argument argument) {
    return static_cast<TextureKind>(from_python<int>(argument));
}

template <>
PixelFormat from_python(Argument argument) {
    return nb::isinstance<nb::str>(argument.value)
               ? pixel_format_named(from_python<std::string>(argument))
               : static_cast<PixelFormat>(from_python<int>(argument));
}

template <>
TexelOffset from_python(Argument argument) {
    const nb::tuple items = items_of(argument, 2, "(x, y)");
    return {from_python<int>({items[0], argument.name}),
            from_python<int>({items[1], argument.name})};
}

TransferOptions transfer_options(nb::handle dictionary) {
    const Options given(dictionary);
    TransferOptions options;
    given.read("level", options.level);
    given.read("layer", options.layer);
    given.read("at", options.at);
    given.read("flip", options.flip);
    given.read("channel_order", options.order);
    given.read("channel_axis", options.channel_axis);
    given.read("normalize", options.normalize);
    return options;
}

namespace {

using Context = Held<gl::Context>;
using Self = Held<Texture>;
using Mapped = Held<MappedObject<MappedImage>>;

Self create(Context& context, nb::handle dictionary) {
    const Options given(dictionary);
    TextureSpec spec;
    given.read("kind", spec.kind);
    given.read("format", spec.format);
    given.read("width", spec.width);
    given.read("height", spec.height);
    given.read("depth", spec.depth);
    given.read("levels", spec.levels);
    const ShareOptions options = share_options(dictionary);
    return Self(unlocked([&] { return Texture::create(*context, spec, options); }));
}

Self adopt(Context& context, std::uint32_t name, nb::handle target, nb::handle dictionary) {
    const auto kind = from_python<TextureKind>({target, "kind"});
    const ShareOptions options = share_options(dictionary);
    return Self(unlocked([&] { return Texture::adopt(*context, name, kind, options); }));
}

Self from_array(Context& context, const Memory& memory, nb::handle dictionary) {
    const ArrayView array = memory.source();
    const TransferOptions transfer = transfer_options(dictionary);
    const ShareOptions options = share_options(dictionary);
    return Self(unlocked([&] { return Texture::from_array(*context, array, transfer, options); }));
}

nb::object spec_of(Self& self) {
    const TextureSpec spec = self->spec();
    return nb::make_tuple(static_cast<int>(spec.kind), to_python(to_string(spec.format)),
                          spec.width, spec.height, spec.depth, spec.levels,
                          to_python(to_string(element_type(spec.format))),
                          channel_count(spec.format));
}

void write(Self& self, const Memory& memory, nb::handle dictionary) {
    const ArrayView array = memory.source();
    const TransferOptions options = transfer_options(dictionary);
    unlocked([&] { self->write(array, options); });
}

void write_nv12(Self& self, const Memory& luma, const Memory& chroma, nb::handle dictionary) {
    const std::array planes{luma.source(), chroma.source()};
    YuvEncoding encoding;
    Options(dictionary).read("matrix", encoding.matrix);
    Options(dictionary).read("full_range", encoding.full_range);
    const TransferOptions options = transfer_options(dictionary);
    unlocked([&] { self->write_nv12(planes[0], planes[1], encoding, options); });
}

void read_texture(Self& self, const Memory& memory, nb::handle dictionary) {
    const MutableArrayView array = memory.target();
    const TransferOptions options = transfer_options(dictionary);
    unlocked([&] { self->read(array, options); });
}

Mapped map_texture(Self& self, nb::handle stream, nb::handle access, int level, int layer) {
    const auto order = from_python<Stream>({stream, "stream"});
    const auto use = from_python<Access>({access, "access"});
    return Mapped(MappedObject(unlocked([&] { return self->map(order, use, {level, layer}); })));
}

Memory pixels_of(Mapped& self, nb::handle shape) {
    ArrayView view = self->contents.const_pixels();
    // The shape leaves out an unused channel, or the axis of a single one.
    view.shape = from_python<Dims>({shape, "shape"});
    view.strides = Dims(std::span(view.strides.begin(), view.shape.rank()));
    Memory memory({const_cast<void*>(view.data), view.dtype, view.shape, view.strides},
                  Device::cpu(), nullptr);
    memory.is_writable = self->contents.access() != Access::read;
    return memory;
}

void bind_mappings(nb::module_& module) {
    nb::class_<Mapped>(module, "ImageMapping")
        .def("device", [](Mapped& self) { return ordinal_of(self->contents.device()); })
        .def("pixels", pixels_of)
        .def("cuda_array",
             [](Mapped& self) {
                 return reinterpret_cast<std::uintptr_t>(self->contents.cuda_array());
             })
        .def("surface_object", [](Mapped& self) { return self->contents.surface_object(); })
        .def("texture_object",
             [](Mapped& self, nb::handle filter) {
                 return self->contents.texture_object(
                     choose<Filter>({filter, "filter"},
                                    {{"nearest", Filter::nearest}, {"linear", Filter::linear}}));
             })
        .def(
            "copy_to", [](Mapped& self, const Memory& to) { copy(self->contents, to.view); },
            without_gil)
        .def(
            "copy_from", [](Mapped& self, const Memory& from) { copy(from.view, self->contents); },
            without_gil)
        .def(
            "unmap", [](Mapped& self) { self->mapping.unmap(); }, without_gil);
}

void bind_mirror(nb::module_& module) {
    using Mirror = Held<TextureMirror>;
    nb::class_<Mirror>(module, "TextureMirror")
        .def_static("create", [](Self& texture) { return Mirror(TextureMirror(*texture)); })
        .def("extent",
             [](Mirror& self, int level, int layer) {
                 const auto size = unlocked([&] { return self->extent({level, layer}); });
                 return nb::make_tuple(size[0], size[1], size[2]);
             })
        .def("map",
             [](Mirror& self, nb::handle stream, nb::handle access) {
                 const auto order = from_python<Stream>({stream, "stream"});
                 const auto use = from_python<Access>({access, "access"});
                 unlocked([&] { self->map(order, use); });
             })
        .def(
            "add",
            [](Mirror& self, int level, int layer, std::uintptr_t array) {
                // NOLINTNEXTLINE(performance-no-int-to-ptr)
                self->add({level, layer}, reinterpret_cast<CUarray_st*>(array));
            },
            without_gil)
        .def(
            "copy_to", [](Mirror& self, const Memory& to) { self->read({}, to.view); }, without_gil)
        .def(
            "copy_from", [](Mirror& self, const Memory& from) { self->write({}, from.view); },
            without_gil)
        .def(
            "unmap", [](Mirror& self, bool write_back) { self->unmap(write_back); }, without_gil);
}

void bind_reader(nb::module_& module) {
    using Reader = Held<FramebufferReader>;
    nb::class_<Reader>(module, "FramebufferReader")
        .def_static("create",
                    [](Context& context, nb::handle options) {
                        return Reader(FramebufferReader(*context, share_options(options)));
                    })
        .def("read",
             [](Reader& self, std::uint32_t name, bool depth, const Memory& memory,
                nb::handle dictionary) {
                 const MutableArrayView array = memory.target();
                 const TransferOptions options = transfer_options(dictionary);
                 const Unlocked scope;
                 depth ? self->read_depth(name, array, options)
                       : self->read_color(name, array, options);
             })
        .def("route_report", [](Reader& self) { return to_python(self->route_report()); });
}

}  // namespace

void bind_textures(nb::module_& module) {
    const auto any = nb::arg().none();
    bind_mappings(module);
    bind_mirror(module);
    bind_reader(module);
    nb::class_<Self> texture(module, "Texture");
    bind_shared(texture);
    texture.def_static("create", create)
        .def_static("adopt", adopt)
        .def_static("from_array", from_array)
        .def("spec", spec_of)
        .def("write", write)
        .def("write_nv12", write_nv12)
        .def("read", read_texture)
        .def("map", map_texture, any, any, any, any)
        .def(
            "resize",
            [](Self& self, int width, int height, int depth) {
                self->resize(width, height, depth);
            },
            without_gil);
}

}  // namespace lightwell::python
