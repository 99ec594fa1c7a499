// Contexts, buffers, batches and the ring.

#include "sharing.hpp"

#include <lightwell/share/copy.hpp>

namespace lightwell::python {

template <>
Access from_python(Argument argument) {
    using enum Access;
    return choose<Access>(argument, {{"read", read}, {"write", write}, {"overwrite", overwrite}});
}

template <>
Route from_python(Argument argument) {
    using enum Route;
    return choose<Route>(argument, {{"registered", registered},
                                    {"imported", imported},
                                    {"host_mapped", host_mapped},
                                    {"staged", staged}});
}

ShareOptions share_options(nb::handle dictionary) {
    const Options given(dictionary);
    ShareOptions options;
    given.read("route", options.route);
    given.read("strict", options.strict);
    given.read("lasting", options.lasting_memory);
    return options;
}

nb::object to_python(const RouteReport& report) {
    nb::list refused;
    for (const auto& [route, reason, remedy] : report.refused) {
        refused.append(
            nb::make_tuple(to_python(to_string(route)), to_python(reason), to_python(remedy)));
    }
    return nb::make_tuple(to_python(to_string(report.route)), to_python(report.reason), refused);
}

namespace {

using Context = Held<gl::Context>;
using BufferMapping = Held<MappedObject<MappedBuffer>>;

/// Python may drop a scope on another thread, or after the user has made another context current.
/// Neither may change what is current.
class Scope {
public:
    explicit Scope(const gl::Context& context)
        : context_(context), scope_(std::make_unique<gl::CurrentScope>(context)) {}
    Scope(Scope&&) = default;
    Scope& operator=(Scope&&) = delete;
    ~Scope() {
        if (scope_ != nullptr && !context_.is_current()) {
            (void)scope_.release();  // NOLINT(bugprone-unused-return-value)
        }
    }

private:
    gl::Context context_;
    std::unique_ptr<gl::CurrentScope> scope_;
};

void bind_contexts(nb::module_& module) {
    const nb::class_<Held<Scope>> scope(module, "Scope");
    nb::class_<Context>(module, "Context")
        .def_static(
            "current", [] { return Context(gl::Context::current()); }, without_gil)
        .def_static("headless",
                    [](nb::handle device) {
                        const auto place = from_python<Device>({device, "device"});
                        return Context(unlocked([&] { return gl::Context::headless(place); }));
                    })
        .def("facts",
             [](Context& self) {
                 return nb::make_tuple(self->api() == gl::Api::egl ? "egl" : "glx",
                                       to_python(self->vendor()), to_python(self->renderer()),
                                       to_python(self->version()));
             })
        .def(
            "device",
            [](Context& self) { return ordinal_of(self->cuda_device().value_or(Device::cpu())); },
            without_gil)
        .def("is_current", [](Context& self) { return self->is_current(); })
        .def("group_is_current", [](Context& self) { return self->group_is_current(); })
        .def("is_same", [](Context& self, Context& other) { return *self == *other; })
        .def(
            "enter", [](Context& self) { return Held(Scope(*self)); }, without_gil)
        .def(
            "close", [](Context& self) { self->close(); }, without_gil);
}

/// Null if the memory is OpenGL's and `lasting` is asked for.
nb::object mapped_memory(BufferMapping& self, nb::handle dtype, nb::handle shape, nb::handle offset,
                         bool lasting) {
    const MappedBuffer& mapped = self->contents;
    const ArrayView view = mapped.const_array(from_python<DType>({dtype, "dtype"}),
                                              from_python<Dims>({shape, "shape"}),
                                              from_python<std::int64_t>({offset, "offset"}));
    std::shared_ptr<const void> owner = lasting ? mapped.memory_owner() : nullptr;
    if (lasting && owner == nullptr) {
        return nb::none();
    }
    Memory memory({const_cast<void*>(view.data), view.dtype, view.shape, view.strides, view.stream},
                  mapped.device(), std::move(owner));
    memory.is_writable = mapped.access() != Access::read;
    return nb::cast(std::move(memory));
}

/// A ring publishes nothing from a mapping that an exception destroys.
void abandon_mapping(BufferMapping& self) {
    struct Abandoned : std::exception {};
    try {
        const Mapping doomed = std::move(self->mapping);
        throw Abandoned();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch)
    }
}

template <class Map>
BufferMapping mapping_on(nb::handle stream, const Map& map) {
    const auto order = from_python<Stream>({stream, "stream"});
    return BufferMapping(MappedObject(unlocked([&] { return map(order); })));
}

void bind_buffers(nb::module_& module) {
    using Self = Held<Buffer>;
    const auto any = nb::arg().none();
    nb::class_<BufferMapping>(module, "BufferMapping")
        .def("memory", mapped_memory, any, any, any, any)
        .def(
            "check_intact", [](BufferMapping& self) { check_intact(self->contents); }, without_gil)
        .def("size", [](BufferMapping& self) { return self->contents.size(); })
        .def("device", [](BufferMapping& self) { return ordinal_of(self->contents.device()); })
        .def(
            "unmap", [](BufferMapping& self) { self->mapping.unmap(); }, without_gil)
        .def("abandon", abandon_mapping, without_gil);

    nb::class_<Self> buffer(module, "Buffer");
    bind_shared(buffer);
    buffer
        .def_static(
            "create",
            [](Context& context, std::int64_t bytes, nb::handle given) {
                const ShareOptions options = share_options(given);
                return Self(unlocked([&] { return Buffer::create(*context, bytes, options); }));
            })
        .def_static(
            "adopt",
            [](Context& context, std::uint32_t name, nb::handle given) {
                const ShareOptions options = share_options(given);
                return Self(unlocked([&] { return Buffer::adopt(*context, name, options); }));
            })
        .def(
            "size", [](Self& self) { return self->size(); }, without_gil)
        .def(
            "resize", [](Self& self, std::int64_t bytes) { self->resize(bytes); }, without_gil)
        .def(
            "map",
            [](Self& self, nb::handle stream, nb::handle access) {
                const auto use = from_python<Access>({access, "access"});
                return mapping_on(stream, [&](Stream order) { return self->map(order, use); });
            },
            any, any);
}

void bind_batches(nb::module_& module) {
    using Self = Held<Batch>;
    using Mapped = Held<BatchMapping>;
    nb::class_<Mapped>(module, "BatchMapping")
        .def("buffer",
             [](Mapped& self, int index) {
                 return BufferMapping(MappedObject<MappedBuffer>(self->buffer(index)));
             })
        .def("image", [](Mapped& self,
                         int index) { return Held(MappedObject<MappedImage>(self->image(index))); })
        .def(
            "unmap", [](Mapped& self) { self->unmap(); }, without_gil);
    nb::class_<Self>(module, "Batch")
        .def_static("create", [] { return Self(Batch()); })
        .def("add_buffer",
             [](Self& self, Held<Buffer>& buffer, nb::handle access) {
                 self->add(*buffer, from_python<Access>({access, "access"}));
             })
        .def("add_texture",
             [](Self& self, Held<Texture>& texture, nb::handle access, int level, int layer) {
                 self->add(*texture, from_python<Access>({access, "access"}), {level, layer});
             })
        .def(
            "map",
            [](Self& self, nb::handle stream) {
                const auto order = from_python<Stream>({stream, "stream"});
                return Mapped(unlocked([&] { return self->map(order); }));
            },
            nb::arg().none());
}

void bind_rings(nb::module_& module) {
    using Self = Held<Ring>;
    using Frame = Held<RingFrame>;
    using Seconds = std::chrono::duration<double>;
    nb::class_<Frame>(module, "RingFrame")
        .def("is_held", [](Frame& self) { return static_cast<bool>(*self); })
        .def(
            "gl_name", [](Frame& self) { return self->gl_name(); }, without_gil)
        .def("facts",
             [](Frame& self) {
                 return nb::make_tuple(self->number(), to_python(self->shape()), self->size(),
                                       self->is_new());
             })
        .def(
            "hand_back", [](Frame& self) { self->hand_back(); }, without_gil);
    nb::class_<Self>(module, "Ring")
        .def_static(
            "create",
            [](Context& context, std::int64_t bytes, nb::handle dictionary) {
                RingOptions options{.share = share_options(dictionary)};
                Options(dictionary).read("slots", options.slots);
                Options(dictionary).read("drop_when_full", options.drop_when_full);
                return Self(unlocked([&] { return Ring::create(*context, bytes, options); }));
            })
        .def(
            "acquire",
            [](Self& self, nb::handle stream, nb::handle shape) {
                const auto dims = from_python<Dims>({shape, "shape"});
                return mapping_on(stream, [&](Stream order) { return self->acquire(order, dims); });
            },
            nb::arg().none(), nb::arg())
        .def(
            "take",
            [](Self& self, bool latest) {
                return Frame(latest ? self->take_latest() : self->take_next());
            },
            without_gil)
        .def(
            "wait_for_slot",
            [](Self& self, double seconds) { return self->wait_for_slot(Seconds(seconds)); },
            without_gil)
        .def(
            "wait_for_frame",
            [](Self& self, double seconds) { return self->wait_for_frame(Seconds(seconds)); },
            without_gil)
        .def("resize", [](Self& self, std::int64_t bytes) { self->resize(bytes); })
        .def(
            "close", [](Self& self) { self->close(); }, without_gil)
        .def("counts",
             [](Self& self) {
                 const auto [free, waiting] = unlocked(
                     [&] { return std::pair(self->free_slots(), self->waiting_frames()); });
                 return nb::make_tuple(free, waiting, self->dropped_frames());
             })
        .def("route_report", [](Self& self) { return to_python(self->route_report()); });
}

}  // namespace

void bind_sharing(nb::module_& module) {
    bind_contexts(module);
    bind_buffers(module);
    bind_textures(module);
    bind_batches(module);
    bind_rings(module);
    bind_opencl(module);
    bind_exports(module);
    bind_processes(module);
}

}  // namespace lightwell::python
