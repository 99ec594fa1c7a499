// OpenCL's handles cross as integers, which PyOpenCL wraps.

#include <lightwell/share/opencl.hpp>

#include "exports.hpp"
#include "sharing.hpp"

namespace lightwell::python {
namespace {

std::uintptr_t number(const _cl_mem* handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
}

nb::object describe(const opencl::ArrayView& array) {
    return nb::make_tuple(number(array.buffer), to_python(to_string(array.dtype)),
                          to_python(array.shape), to_python(array.strides), array.offset);
}

Memory fetch(Held<opencl::Bridge>& self, std::uintptr_t buffer, nb::handle dtype, bool is_complex,
             nb::handle shape, nb::handle strides, std::int64_t offset, nb::handle queue) {
    Memory memory;
    MutableArrayView& view = memory.view;
    view.dtype = from_python<DType>({dtype, "dtype"});
    view.shape = from_python<Dims>({shape, "shape"});
    view.strides = from_python<Dims>({strides, "strides"});
    if (is_complex) {
        split_complex(memory);
    }
    const opencl::ArrayView array{
        reinterpret_cast<_cl_mem*>(buffer),    view.dtype, view.shape, view.strides,
        from_python<Stream>({queue, "queue"}), offset};
    opencl::Fetched fetched = unlocked([&] { return self->fetch(array); });
    view.data = const_cast<void*>(fetched.view.data);
    view.stream = fetched.view.stream;
    memory.owner = std::move(fetched.owner);
    memory.is_writable = false;
    return memory;
}

void bind_opencl_imports(nb::module_& module) {
    using Self = Held<opencl::ImportedBuffer>;
    nb::class_<Self>(module, "ImportedOpenCl")
        .def_static("open",
                    [](int descriptor, nb::handle layout, nb::handle queue) {
                        const auto described = from_python<MemoryLayout>({layout, "layout"});
                        const auto stream = from_python<Stream>({queue, "queue"});
                        return Self(unlocked([&] {
                            return opencl::ImportedBuffer::open(descriptor, described, stream);
                        }));
                    })
        .def("array",
             [](Self& self, nb::handle queue) {
                 return describe(self->array(from_python<Stream>({queue, "queue"})));
             })
        .def(
            "acquire",
            [](Self& self, nb::handle queue, nb::handle fence) {
                const auto stream = from_python<Stream>({queue, "queue"});
                const auto awaited = from_python<Fence>({fence, "fence"});
                unlocked([&] { self->acquire(stream, awaited); });
            },
            nb::arg(), nb::arg().none())
        .def("release", [](Self& self, nb::handle queue) {
            const auto stream = from_python<Stream>({queue, "queue"});
            unlocked([&] { self->release(stream); });
        });
}

}  // namespace

void bind_opencl(nb::module_& module) {
    using Bridge = Held<opencl::Bridge>;
    using Image = Held<MappedObject<MappedImage>>;
    nb::class_<Bridge>(module, "Bridge")
        .def_static("create", [] { return Bridge(opencl::Bridge()); })
        .def("fetch", fetch);
    module.def("opencl_buffer", [](Held<MappedObject<MappedBuffer>>& mapped) {
        return nb::make_tuple(number(mapped->contents.opencl_buffer()),
                              mapped->contents.memory_owner() != nullptr);
    });
    module.def(
        "opencl_image", [](Image& mapped) { return number(mapped->contents.opencl_image()); },
        without_gil);
    module.def("opencl_pixels", [](Image& mapped) {
        return describe(unlocked([&] { return mapped->contents.opencl_pixels(); }));
    });
    module.def("opencl_context_properties", [](Held<gl::Context>& context, std::uintptr_t device) {
        nb::list values;
        for (const std::intptr_t value : unlocked([&] {
                 return opencl::context_properties(*context,
                                                   reinterpret_cast<_cl_device_id*>(device));
             })) {
            values.append(value);
        }
        return values;
    });
    bind_opencl_imports(module);
}

}  // namespace lightwell::python
