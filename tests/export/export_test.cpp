// Real exports on the platform at hand: memfd on software OpenGL, opaque and dma-buf on NVIDIA.

#include <linux/magic.h>
#include <sys/vfs.h>

#include <cstring>
#include <thread>

#include <lightwell/core/streams.hpp>

#include "export/fixture.hpp"
#include "share/export/exported_object.hpp"
#include "share/route/formats.hpp"

#if LIGHTWELL_WITH_CUDA
#include "core/shared_library.hpp"
#include "share/cuda/interop.hpp"
#endif

namespace lightwell::test {
namespace {

constexpr ExportOptions shadow{.allow_shadow = true};
constexpr FlushOptions to_importer{FlushDirection::to_importer};
constexpr FlushOptions to_gl{FlushDirection::to_gl};

/// An exported image's RGBA8 texels, through OpenGL alone.
class Texels {
public:
    Texels(GLuint name, const MemoryLayout& layout)
        : name_(name),
          layout_(layout),
          z_(binding_of(layout.gl_target) != layout.gl_target
                 ? static_cast<int>(layout.gl_target - GL_TEXTURE_CUBE_MAP_POSITIVE_X)
                 : 0) {}

    [[nodiscard]] Bytes get() const {
        Bytes bytes(layout_.size);
        glGetTextureSubImage(name_, layout_.level, 0, 0, z_, layout_.width, layout_.height,
                             layout_.depth, GL_RGBA, GL_UNSIGNED_BYTE,
                             static_cast<GLsizei>(bytes.size()), bytes.data());
        return bytes;
    }

    void put(const Bytes& bytes) const {
        const GLenum binding = binding_of(layout_.gl_target);
        if (binding == GL_TEXTURE_1D) {
            glTextureSubImage1D(name_, layout_.level, 0, layout_.width, GL_RGBA, GL_UNSIGNED_BYTE,
                                bytes.data());
        } else if (binding == GL_TEXTURE_CUBE_MAP) {
            // NVIDIA's glTextureSubImage3D takes a cube's later faces from the wrong place.
            glBindTexture(binding, name_);
            for (int face = 0; face < layout_.depth; ++face) {
                glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + z_ + face, layout_.level, 0, 0,
                                layout_.width, layout_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                                &bytes[face * layout_.height * layout_.stride]);
            }
        } else if (layout_.depth == 1) {
            glTextureSubImage2D(name_, layout_.level, 0, 0, layout_.width, layout_.height, GL_RGBA,
                                GL_UNSIGNED_BYTE, bytes.data());
        } else {
            glTextureSubImage3D(name_, layout_.level, 0, 0, z_, layout_.width, layout_.height,
                                layout_.depth, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
        }
    }

private:
    GLuint name_;
    MemoryLayout layout_;
    int z_;
};

template <class Action>
bool breaks(Rule rule, const Action& action) {
    try {
        (void)action();
    } catch (const RuleError& error) {
        return error.rule() == rule;
    }
    return false;
}

TEST_F(ExportTest, ACreatedBufferIsExportedInPlace) {
    const auto buffer = Buffer::create(context, 10'001);
    const GLuint name = buffer.gl_name();
    buffer.prepare(stream());
    gl_put(name, pattern(10'001, 0));
    const auto exported = Export::of(context, GL_ARRAY_BUFFER, name);
    EXPECT_FALSE(exported.is_shadow());
    EXPECT_EQ(exported.layout().kind, on_nvidia() ? DescriptorKind::opaque : DescriptorKind::memfd);
    EXPECT_EQ(buffer.gl_name(), name);
    EXPECT_TRUE(closes_on_exec(exported.descriptor()));
    const ImportedMemory memory = import(exported);
    EXPECT_EQ(get(memory), pattern(10'001, 0));

    // With no flush at all, only the same memory can do this.
    gl_put(name, pattern(10'001, 1));
    glFinish();
    EXPECT_EQ(get(memory), pattern(10'001, 1));
    for (int round = 2; round < 6; ++round) {
        put(memory, pattern(10'001, round));
        exported.flush(to_gl);
        EXPECT_EQ(gl_get(name, 10'001), pattern(10'001, round));
    }
    {
        const Mapping mapping = buffer.map(stream(), Access::overwrite);
        core::fill_zero(core::Queue::on(device()), mapping.data(), 10'001);
        EXPECT_TRUE(breaks(Rule::gl_use_while_mapped, [&] { return exported.flush(); }));
    }
    exported.flush();
    EXPECT_EQ(get(memory), Bytes(10'001));
}

TEST_F(ExportTest, LastingMemoryKeepsItsAddress) {
    const auto buffer = Buffer::create(context, 5000, {.lasting_memory = true});
    const void* address = buffer.map(stream(), Access::write).data();
    gl_put(buffer.gl_name(), pattern(5000, 1));
    EXPECT_EQ(get(import(Export::of(buffer))), pattern(5000, 1));
    EXPECT_EQ(buffer.map(stream(), Access::write).data(), address);
}

TEST_F(ExportTest, AnImportOutlivesAllOfTheExporter) {
    std::optional<ImportedMemory> memory;
    {
        const auto other = gl::Context::headless(device());
        const gl::CurrentScope other_scope(other);
        const auto buffer = Buffer::create(other, 999);
        gl_put(buffer.gl_name(), pattern(999, 4));
        const auto exported = Export::of(buffer);
        memory = import(exported);
        other.close();
        EXPECT_TRUE(breaks(Rule::object_closed, [&] { return exported.flush(); }));
        EXPECT_TRUE(breaks(Rule::object_closed, [&] { return exported.descriptor(); }));
    }
    EXPECT_EQ(get(*memory), pattern(999, 4));
}

TEST_F(ExportTest, WhatOpenGLAllocatedNeedsConsentToAShadow) {
    Objects objects;
    for (const GLenum target : {GL_ARRAY_BUFFER, GL_TEXTURE_2D, GL_RENDERBUFFER}) {
        EXPECT_TRUE(is_refused(ExportFault::unsupported, "allow a shadow", [&] {
            return Export::of(context, target, objects.filled(target));
        }));
    }
    for (const GLenum target : {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY}) {
        EXPECT_TRUE(is_refused(ExportFault::unsupported, "resolve it", [&] {
            return Export::of(context, target, objects.filled(target), shadow);
        }));
    }
    const GLuint compressed = objects.empty(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 16, 16);
    EXPECT_TRUE(is_refused(ExportFault::unsupported, "its format",
                           [&] { return Export::of(context, GL_TEXTURE_2D, compressed, shadow); }));
    EXPECT_TRUE(is_refused(ExportFault::unsupported, "ask for a", [&] {
        return Export::of(Buffer::create(context, 64),
                          {.kind = on_nvidia() ? DescriptorKind::memfd : DescriptorKind::dma_buf});
    }));
}

TEST_F(ExportTest, EveryTexturesShadowFollowsBothWays) {
    for (const GLenum target : all_targets()) {
        if (!has_mipmaps(target) && target != GL_TEXTURE_RECTANGLE) {
            continue;
        }
        SCOPED_TRACE(fmt::format("target {:#x}", target));
        Objects objects;
        const GLuint name = objects.filled(target, 4);
        const int level = has_mipmaps(target) ? 1 : 0;
        const Counters before = counters();
        const auto exported =
            Export::of(context, target, name, {.level = level, .allow_shadow = true});
        const MemoryLayout& layout = exported.layout();
        ASSERT_TRUE(exported.is_shadow());
        EXPECT_EQ(std::tuple(layout.width, layout.stride, layout.channels, layout.modifier),
                  std::tuple(13 >> level, 4 * (13 >> level), 4, linear_modifier));
        const Texels texels(name, layout);
        texels.put(pattern(layout.size, 1));
        exported.flush(to_importer);
        EXPECT_EQ((counters() - before).host_bytes, 0U);
        const ImportedMemory memory = import(exported);
        EXPECT_EQ(get(memory), pattern(layout.size, 1));
        for (int round = 2; round < 5; ++round) {
            put(memory, pattern(layout.size, round));
            EXPECT_TRUE(texels.get() == pattern(layout.size, round - 1)) << round;
            exported.flush(to_gl);
            EXPECT_TRUE(texels.get() == pattern(layout.size, round)) << round;
        }
        put(memory, Bytes(layout.size));
        exported.flush(to_importer);
        EXPECT_TRUE(get(memory) == pattern(layout.size, 4));
        EXPECT_EQ(memory.array().shape.rank(), layout.depth > 1 ? 4 : 3);
    }
}

TEST_F(ExportTest, TheAccessGivesTheDirection) {
    for (const TextureKind kind : {TextureKind::texture_2d, TextureKind::renderbuffer}) {
        const auto texture = Texture::create(context, {kind, PixelFormat::rg16ui, 13, 7});
        const auto texels = [&] {
            const Array array = texture.read(device()).to(Device::cpu());
            const auto* bytes = static_cast<const std::uint8_t*>(array.data());
            return Bytes(bytes, bytes + array.size_in_bytes());
        };
        const auto reader = Export::of(texture, {.access = Access::read, .allow_shadow = true});
        const auto writer =
            Export::of(texture, {.access = Access::overwrite, .allow_shadow = true});
        put(import(writer), pattern(364, 1));
        writer.flush();
        EXPECT_EQ(texels(), pattern(364, 1));
        reader.flush();
        EXPECT_EQ(get(import(reader)), pattern(364, 1));
        EXPECT_EQ(import(reader).array().dtype, DType::uint16);
        EXPECT_TRUE(
            fails_with(ErrorKind::invalid_argument, "only read", [&] { reader.flush(to_gl); }));
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "which direction",
                               [&] { Export::of(texture, shadow).flush(); }));
    }
}

TEST_F(ExportTest, AShadowsTexelsLieAsAMappingsDo) {
    for (const share::Format& format : share::all_formats()) {
        if (format.has_stencil() || format.is_legacy()) {
            continue;
        }
        SCOPED_TRACE(format.name);
        const auto texture =
            Texture::create(context, {.format = format.id, .width = 13, .height = 7});
        const auto exported = Export::of(texture, shadow);
        const ImportedMemory memory = import(exported);
        // Small bytes make numbers from 0 to 1 in every type, and no NaN.
        Bytes written = pattern(exported.layout().size, 1);
        for (std::uint8_t& byte : written) {
            byte = byte % 2 == 0 ? 0x3A : 0x3B;
        }
        put(memory, written);
        exported.flush(to_gl);
        put(memory, Bytes(written.size()));
        exported.flush(to_importer);
        const Bytes stored = get(memory);
        EXPECT_NEAR(stored[size_of(format.dtype) - 1], written[size_of(format.dtype) - 1], 1);
        const ImageMapping mapping = texture.map(Stream::cpu(), Access::read);
        EXPECT_EQ(mapping.const_pixels().shape, memory.array().shape);
        EXPECT_EQ(std::memcmp(mapping.const_pixels().data, stored.data(), stored.size()), 0);
    }
}

TEST_F(ExportTest, AViewReportsWhatItCovers) {
    Objects objects;
    const GLuint whole = objects.empty(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 4, GL_RGBA8, 33, 17, 9);
    const Bytes level_two = pattern(8 * 4 * 9 * 4, 1);
    glTextureSubImage3D(whole, 2, 0, 0, 0, 8, 4, 9, GL_RGBA, GL_UNSIGNED_BYTE, level_two.data());
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D_ARRAY, whole, GL_RGBA8UI, 1, 2, 3, 4);
    const auto exported =
        Export::of(context, GL_TEXTURE_2D_ARRAY, view, {.level = 1, .allow_shadow = true});
    const MemoryLayout& layout = exported.layout();
    EXPECT_EQ(std::tuple(layout.first_level, layout.levels, layout.first_layer, layout.layers),
              std::tuple(1, 2, 3, 4));
    EXPECT_EQ(std::tuple(layout.width, layout.height, layout.depth), std::tuple(8, 4, 4));
    EXPECT_EQ(layout.internal_format, GLenum{GL_RGBA8UI});
    EXPECT_EQ(get(import(exported)), Bytes(&level_two[3 * 128], &level_two[7 * 128]));
    glDeleteTextures(1, &view);
}

TEST_F(ExportTest, ABufferTextureReportsItsRange) {
    Objects objects;
    const Bytes all = pattern(1000, 1);
    const auto created = Buffer::create(context, 1000);
    gl_put(created.gl_name(), all);
    for (const GLuint buffer : {created.gl_name(), objects.buffer(all)}) {
        const GLuint texture = objects.empty(GL_TEXTURE_BUFFER);
        glTexBufferRange(GL_TEXTURE_BUFFER, GL_RG16, buffer, 256, 400);
        const auto exported = Export::of(context, GL_TEXTURE_BUFFER, texture, shadow);
        const MemoryLayout& layout = exported.layout();
        EXPECT_EQ(exported.is_shadow(), buffer != created.gl_name());
        EXPECT_EQ(std::tuple(layout.offset, layout.size, layout.internal_format),
                  std::tuple(256, 400, GLenum{GL_RG16}));
        EXPECT_EQ(get(import(exported)), Bytes(&all[256], &all[656]));
        put(import(exported), Bytes(400));
        exported.flush(to_gl);
        Bytes expected = all;
        std::fill_n(&expected[256], 400, 0);
        EXPECT_EQ(gl_get(buffer, 1000), expected);
    }
}

TEST(BufferTextureRange, PastTwoGiBIsRightOrRefused) {
    constexpr std::int64_t gib = std::int64_t{1} << 30;
    constexpr GLint clamped = std::numeric_limits<GLint>::max();
    const auto range = [](std::int64_t whole, std::int64_t offset, std::int64_t size) {
        share::ExportedObject object{1, GL_TEXTURE_BUFFER, 1, {}};
        share::set_range(object, whole, static_cast<GLint>(offset), static_cast<GLint>(size));
        return std::pair(object.layout.offset, object.layout.size);
    };
    EXPECT_EQ(range(3 * gib, 2 * gib + 256, gib / 2), std::pair(2 * gib + 256, gib / 2));
    EXPECT_EQ(range(3 * gib, gib / 2, 2 * gib), std::pair(gib / 2, 2 * gib));
    EXPECT_EQ(range(3 * gib, 0, -1).second, 3 * gib);
    constexpr ExportFault fault = ExportFault::unsupported;
    EXPECT_TRUE(is_refused(fault, "its range", [&] { return range(3 * gib, clamped, 1024); }));
    EXPECT_TRUE(is_refused(fault, "its range", [&] { return range(3 * gib, 0, clamped); }));
    EXPECT_TRUE(is_refused(fault, "its range", [&] { return range(5 * gib, 0, 5 * gib); }));
}

TEST_F(ExportTest, FlushNoticesThatTheStorageIsGone) {
    const auto buffer = Buffer::create(context, 100);
    const auto in_place = Export::of(buffer);
    buffer.resize(100);
    EXPECT_THROW(in_place.flush(), RuleError);

    std::optional<Objects> objects(std::in_place);
    const auto copy = Export::of(context, GL_TEXTURE_2D, objects->filled(GL_TEXTURE_2D), shadow);
    Objects::specify(GL_TEXTURE_2D, 0, 1);
    EXPECT_TRUE(breaks(Rule::object_changed, [&] { return copy.flush(to_gl); }));
    objects.reset();
    EXPECT_TRUE(breaks(Rule::object_deleted, [&] { return copy.flush(to_gl); }));
    std::thread([&] {
        EXPECT_TRUE(breaks(Rule::wrong_thread, [&] { return copy.flush(to_gl); }));
    }).join();
}

TEST_F(ExportTest, LeavesTheUsersStateAlone) {
    Objects objects;
    const GLuint exported = objects.filled(GL_TEXTURE_1D_ARRAY);
    const GLuint bound = objects.filled(GL_TEXTURE_1D_ARRAY);
    glPixelStorei(GL_PACK_ROW_LENGTH, 77);
    glLineWidth(-1);
    Export::of(context, GL_TEXTURE_1D_ARRAY, exported, shadow).flush(to_gl);
    EXPECT_THROW((void)Export::of(context, GL_TEXTURE_3D, exported), ExportError);
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_VALUE});
    std::array<GLint, 3> state{};
    glGetIntegerv(GL_TEXTURE_BINDING_1D_ARRAY, state.data());
    glGetIntegerv(GL_PACK_ROW_LENGTH, &state[1]);
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state[2]);
    EXPECT_EQ(state, (std::array<GLint, 3>{static_cast<GLint>(bound), 77, 0}));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

TEST_F(ExportTest, LeaksNoDescriptor) {
    const auto round = [&] {
        Objects objects;
        const auto buffer = Buffer::create(context, 4096);
        for (const Export& exported :
             {Export::of(buffer),
              Export::of(context, GL_TEXTURE_2D, objects.filled(GL_TEXTURE_2D), shadow)}) {
            const FlushOptions fenced{FlushDirection::to_importer, true};
            import(exported).wait(exported.flush(fenced), stream());
            ImportedObject::open(context, exported.descriptor().get(), exported.layout())
                .wait(exported.flush(fenced));
        }
        glFinish();
    };
    round();  // Drivers open files of their own at first use.
    const std::int64_t before = open_descriptors();
    for (int count = 0; count < 8; ++count) {
        round();
    }
    EXPECT_EQ(open_descriptors(), before);
}

TEST_F(ExportTest, ALayoutThatDoesNotFitIsRefused) {
    Objects objects;
    const auto exported = Export::of(context, GL_TEXTURE_3D, objects.filled(GL_TEXTURE_3D), shadow);
    const FileDescriptor descriptor = exported.descriptor();
    constexpr std::int64_t huge = std::numeric_limits<std::int64_t>::max();
    using Change = void (*)(MemoryLayout&);
    int index = 0;
    for (const Change change : std::initializer_list<Change>{
             [](MemoryLayout& layout) { layout.allocation_size *= 2; },
             [](MemoryLayout& layout) { layout.allocation_size = layout.size = huge; },
             [](MemoryLayout& layout) { layout.size = layout.allocation_size + 1; },
             [](MemoryLayout& layout) { layout.size = 0; },
             [](MemoryLayout& layout) { layout.offset = layout.allocation_size - layout.size + 1; },
             [](MemoryLayout& layout) { layout.offset = -4; },
             [](MemoryLayout& layout) { layout.offset = huge; },
             [](MemoryLayout& layout) { ++layout.width; },
             [](MemoryLayout& layout) { ++layout.depth; },
             [](MemoryLayout& layout) { layout.height = -7; },
             [](MemoryLayout& layout) { layout.stride = huge; },
             [](MemoryLayout& layout) {
                 layout.kind = layout.kind == DescriptorKind::memfd ? DescriptorKind::opaque
                                                                    : DescriptorKind::memfd;
             }}) {
        MemoryLayout layout = exported.layout();
        change(layout);
        SCOPED_TRACE(index++);
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "does not fit", [&] {
            (void)ImportedMemory::open(descriptor.get(), layout, stream());
        }));
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "does not fit", [&] {
            (void)ImportedObject::open(context, descriptor.get(), layout);
        }));
    }
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "not an open descriptor",
                           [&] { check_layout(-1, exported.layout()); }));
    EXPECT_NE(ftruncate(descriptor.get(), 0), 0);
}

TEST_F(NvidiaExport, DescribesTheGpuAsCudaDoes) {
    const DeviceInfo info = query_device(context);
    ASSERT_TRUE(info.pci && info.uuid && info.device_id);
    EXPECT_EQ(info.vendor_id, 0x10DEU);
    EXPECT_EQ(info.driver_data.size(), 16U);
    RecordProperty("device_id", fmt::format("{:#x}", *info.device_id));
#if LIGHTWELL_WITH_CUDA
    int (*bus_id)(char*, int, int) = nullptr;
    ASSERT_TRUE(core::SharedLibrary::open("libcuda.so.1").load("cuDeviceGetPCIBusId", bus_id));
    std::array<char, 32> text{};
    ASSERT_EQ(bus_id(text.data(), 32, device().index), 0);
    EXPECT_STRCASEEQ(text.data(), fmt::format("{:04x}:{:02x}:{:02x}.{:x}", info.pci->segment,
                                              info.pci->bus, info.pci->device, info.pci->function)
                                      .c_str());
#endif
}

TEST_F(NvidiaExport, GivesARealDmaBuf) {
    const auto buffer = Buffer::create(context, 5000);
    const auto exported = Export::of(buffer, {.kind = DescriptorKind::dma_buf});
    const FileDescriptor descriptor = exported.descriptor();
    struct statfs system {};
    ASSERT_EQ(fstatfs(descriptor.get(), &system), 0);
    EXPECT_EQ(system.f_type, DMA_BUF_MAGIC);
    EXPECT_EQ(lseek(descriptor.get(), 0, SEEK_END), exported.layout().allocation_size);
    EXPECT_TRUE(closes_on_exec(descriptor));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "CUDA takes no dma-buf", [&] {
        (void)ImportedMemory::open(descriptor.get(), exported.layout(), Stream::cuda());
    }));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "only Mesa's hardware drivers", [&] {
        (void)ImportedObject::open(context, descriptor.get(), exported.layout());
    }));
}

TEST_F(NvidiaExport, AFenceOrdersCudaWithoutAWait) {
    constexpr std::int64_t size = 1 << 28;
    const auto buffer = Buffer::create(context, size);
    const auto exported = Export::of(buffer, {.access = Access::read});
    const ImportedMemory memory = import(exported);
    for (std::uint32_t round = 1; round <= 6; ++round) {
        // Enough work that CUDA, unless it waits, reads an earlier value.
        for (std::uint32_t value = round * 100 - 20; value <= round * 100; ++value) {
            glClearNamedBufferData(buffer.gl_name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                                   &value);
        }
        const Counters before = counters();
        const Fence fence = exported.flush({.fence = true});
        ASSERT_EQ(fence.kind, FenceKind::opaque_semaphore);
        memory.wait(fence, round % 2 == 0 ? Stream::cuda() : Stream::cpu());
        EXPECT_EQ((counters() - before).host_waits, round % 2);
        std::uint32_t seen = 0;
        core::download(core::Queue::on(device()), &seen,
                       static_cast<const char*>(memory.data()) + size - 4, 4);
        EXPECT_EQ(seen, round * 100);
    }
}

#if LIGHTWELL_WITH_CUDA
TEST_F(NvidiaExport, FencesAreFreedSeldomAndThatWaitIsCounted) {
    static int destroyed;
    static const auto real = share::interop().cuDestroyExternalSemaphore;
    const auto buffer = Buffer::create(context, 64);
    const auto exported = Export::of(buffer, {.access = Access::read});
    std::optional<ImportedMemory> memory = import(exported);
    destroyed = 0;
    share::interop().cuDestroyExternalSemaphore = [](CUexternalSemaphore semaphore) {
        ++destroyed;
        return real(semaphore);
    };
    for (int round = 0; round < 40; ++round) {
        const Fence fence = exported.flush({.fence = true});
        order_after(memory->array(), Stream::cpu());
        const Counters before = counters();
        memory->wait(fence, Stream::cuda());
        EXPECT_EQ((counters() - before).host_waits, round == 32 ? 1U : 0U) << round;
        EXPECT_EQ(destroyed, round < 32 ? 0 : 32) << round;
    }
    memory.reset();
    EXPECT_EQ(destroyed, 40);
    share::interop().cuDestroyExternalSemaphore = real;
}

// Unlike a mapping of external memory, these belong to the GPU and not to one of its contexts.
TEST_F(NvidiaExport, CudasOwnMemoryIsImportedAsItsPages) {
    const ImportedMemory memory = import(Export::of(Buffer::create(context, 5000)));
    decltype(&cuMemRetainAllocationHandle) retain = nullptr;
    ASSERT_TRUE(
        core::SharedLibrary::open("libcuda.so.1").load("cuMemRetainAllocationHandle", retain));
    const core::cuda::ContextScope in_cuda(core::Queue::on(device()).context);
    CUmemGenericAllocationHandle pages = 0;
    ASSERT_EQ(retain(&pages, memory.data()), CUDA_SUCCESS);
    EXPECT_EQ(share::interop().cuMemRelease(pages), CUDA_SUCCESS);
}
#endif

TEST_F(NvidiaExport, EachImporterTakesItsOwnKinds) {
    const auto exported = Export::of(Buffer::create(context, 64));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "import it into CUDA", [&] {
        (void)ImportedMemory::open(exported.descriptor().get(), exported.layout());
    }));

    const FileDescriptor memfd = memfd_of(pattern(8192, 1));
    const MemoryLayout layout{.allocation_size = 8192, .offset = 16, .size = 5000};
    const auto in_cuda = ImportedMemory::open(memfd.get(), layout, Stream::cuda());
    put(in_cuda, pattern(5000, 2));
    order_after(in_cuda.array(), Stream::cpu());
    EXPECT_EQ(get(ImportedMemory::open(memfd.get(), layout)), pattern(5000, 2));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "GL_AMD_pinned_memory",
                           [&] { (void)ImportedObject::open(context, memfd.get(), layout); }));
}

}  // namespace
}  // namespace lightwell::test
