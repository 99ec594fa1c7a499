// What is valid to export: against the rules as written, and against a real Mesa's answers.

#include <functional>
#include <random>

#include "export/fixture.hpp"
#include "share/export/exported_object.hpp"
#include "share/export/mesa.hpp"

namespace lightwell::test {
namespace {

namespace mesa = share::mesa;
using Verdict = std::optional<ExportFault>;
using Judge = std::function<void(GLenum target, GLuint name, int level, Verdict expected)>;

constexpr Verdict valid = std::nullopt;
constexpr Verdict bad_object = ExportFault::invalid_object;
constexpr Verdict bad_level = ExportFault::invalid_level;

void mipmap_cases(GLenum target, const Judge& judge) {
    Objects objects;
    const GLenum binding = binding_of(target);
    const GLuint name = objects.filled(target, 4);
    judge(target, name, 3, valid);
    judge(target, name, 4, bad_level);
    judge(target, name, -1, bad_level);
    glTexParameteri(binding, GL_TEXTURE_BASE_LEVEL, 1);
    judge(target, name, 0, bad_level);
    judge(target, name, 1, valid);
    glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, 2);
    judge(target, name, 3, bad_level);
    Objects::specify(target, 2, 2, GL_RG8);
    judge(target, name, 1, bad_object);
    Objects::specify(target, 2, 1);
    judge(target, name, 1, bad_object);
    glTexParameteri(binding, GL_TEXTURE_BASE_LEVEL, 5);
    judge(target, name, 5, bad_object);
}

void target_cases(GLenum target, const Judge& judge) {
    Objects objects;
    const bool is_texture = target != GL_ARRAY_BUFFER && target != GL_RENDERBUFFER;
    judge(target, 0, 0, bad_object);
    judge(target, 54321, 0, bad_object);
    judge(target, 54321, 1, is_texture ? bad_object : bad_level);
    if (is_texture) {
        const GLenum other = target == GL_TEXTURE_2D ? GL_TEXTURE_3D : GL_TEXTURE_2D;
        judge(target, objects.filled(other), 0, bad_object);
    }
    if (target == GL_TEXTURE_EXTERNAL_OES) {
        return;  // Desktop OpenGL cannot make one.
    }
    judge(target, objects.empty(target), 0, bad_object);
    const GLuint name = objects.filled(target);
    judge(target, name, 0, valid);
    judge(target, name, 1,
          target == GL_TEXTURE_BUFFER ? valid
          : has_mipmaps(target)       ? bad_object
                                      : bad_level);
    if (binding_of(target) == GL_TEXTURE_CUBE_MAP) {
        glTexImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 0, GL_RGBA8, 5, 5, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, nullptr);
        judge(target, name, 0, bad_object);
    }
    if (has_mipmaps(target)) {
        mipmap_cases(target, judge);
    }
}

void all_cases(const Judge& judge) {
    ASSERT_EQ(all_targets().size(), 20U);
    for (const GLenum target : all_targets()) {
        target_cases(target, judge);
    }
    Objects objects;
    for (const GLenum target : {GL_NONE, GL_SHADER_STORAGE_BUFFER, GL_ELEMENT_ARRAY_BUFFER,
                                GL_PROXY_TEXTURE_2D, GL_FRAMEBUFFER}) {
        judge(target, objects.filled(GL_ARRAY_BUFFER), 1, ExportFault::invalid_target);
    }
    const GLuint multisampled = objects.empty(GL_RENDERBUFFER);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 13, 7);
    judge(GL_RENDERBUFFER, multisampled, 0, ExportFault::multisampled_renderbuffer);

    const GLuint immutable = objects.empty(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 4, GL_RGBA8, 33, 17, 9);
    judge(GL_TEXTURE_2D_ARRAY, immutable, 3, valid);
    judge(GL_TEXTURE_2D_ARRAY, immutable, 4, bad_level);
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D_ARRAY, immutable, GL_R32F, 1, 2, 3, 4);
    judge(GL_TEXTURE_2D_ARRAY, view, 1, valid);
    judge(GL_TEXTURE_2D_ARRAY, view, 2, bad_level);
    glDeleteTextures(1, &view);

    const GLuint range = objects.empty(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RG16, objects.buffer(Bytes(1000)), 256, 400);
    judge(GL_TEXTURE_BUFFER, range, 0, valid);
}

TEST_F(ExportTest, ValidatesEveryTarget) {
    all_cases([&](GLenum target, GLuint name, int level, Verdict expected) {
        Verdict found;
        std::string message;
        try {
            (void)Export::of(context, target, name, {.level = level});
        } catch (const ExportError& error) {
            found = error.fault() == ExportFault::unsupported ? valid : error.fault();
            message = error.what();
        }
        EXPECT_EQ(found, expected) << fmt::format("{:#x} level {}: {}", target, level, message);
    });
}

/// For a Mesa with the interop interface. A software driver validates and describes an object as
/// any other does, and only then finds that it has no dma-buf.
class RealMesa : public ExportTest {
public:
    void SetUp() override {
        interop = mesa::find_interop(gl::ContextState::of(context));
        mesa::DeviceReply device;
        if (!interop || interop->query_device(binding.display, binding.context, &device) !=
                            mesa::Status::success) {
            ASSERT_EQ(std::getenv("LIGHTWELL_TEST_NEW_MESA"), nullptr) << context.version();
            GTEST_SKIP() << "this OpenGL lacks Mesa's interop interface; see export-on-newer-mesa";
        }
    }

    void compare(GLenum target, GLuint name, int level) {
        mesa::ObjectRequest request{
            .target = target, .name = name, .level = static_cast<std::uint32_t>(level)};
        mesa::ObjectReply reply;
        const auto theirs =
            interop->export_object(binding.display, binding.context, &request, &reply);
        const FileDescriptor descriptor(reply.descriptor);
        SCOPED_TRACE(fmt::format("target {:#x}, level {}", target, level));
        try {
            const MemoryLayout ours = share::examine(target, name, level).layout;
            ++accepted;
            ASSERT_TRUE(theirs == mesa::Status::success ||
                        theirs == mesa::Status::out_of_host_memory)
                << static_cast<int>(theirs);
            compare(ours, reply);
        } catch (const ExportError& error) {
            ++refused;
            constexpr std::array statuses{mesa::Status::invalid_target,
                                          mesa::Status::invalid_object, mesa::Status::invalid_level,
                                          mesa::Status::invalid_operation};
            EXPECT_EQ(theirs, statuses.at(static_cast<int>(error.fault()))) << error.what();
        }
    }

    static void compare(const MemoryLayout& ours, const mesa::ObjectReply& theirs) {
        using Numbers = std::vector<std::int64_t>;
        const int faces = ours.gl_target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
        EXPECT_EQ((Numbers{ours.offset, ours.size, ours.width, ours.height, ours.depth / faces}),
                  (Numbers{theirs.offset, theirs.size, theirs.width, theirs.height, theirs.depth}));
        if (ours.level == 0) {  // Mesa gives the format of level 0 for any.
            EXPECT_EQ(ours.internal_format, theirs.internal_format);
        }
        if (theirs.levels != 0) {
            EXPECT_EQ(
                (Numbers{ours.first_level, ours.levels, ours.first_layer, ours.layers}),
                (Numbers{theirs.first_level, theirs.levels, theirs.first_layer, theirs.layers}));
        }
    }

    const gl::Binding binding = gl::ContextState::of(context).binding();
    std::optional<mesa::Interop> interop;
    int accepted = 0;
    int refused = 0;
};

TEST_F(RealMesa, JudgesEveryTargetAsWeDo) {
    all_cases(
        [&](GLenum target, GLuint name, int level, Verdict) { compare(target, name, level); });
    EXPECT_GT(accepted, 40);
}

TEST_F(RealMesa, JudgesRandomMipmapsAsWeDo) {
    std::mt19937 random(7);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (int trial = 0; trial < 600; ++trial) {
        const GLenum target = all_targets().at(below(20));
        if (!has_mipmaps(target)) {
            continue;
        }
        Objects objects;
        const GLuint name = objects.filled(target, 1 + below(5));
        if (below(3) == 0) {
            Objects::specify(target, below(4), below(4), below(2) == 0 ? GL_RGBA8 : GL_R16F);
        }
        glTexParameteri(binding_of(target), GL_TEXTURE_BASE_LEVEL, below(2) * below(5));
        glTexParameteri(binding_of(target), GL_TEXTURE_MAX_LEVEL, below(6));
        for (int level = 0; level < 5; ++level) {
            compare(target, name, level);
        }
    }
    EXPECT_GT(std::min(accepted, refused), 200);
}

TEST_F(RealMesa, DescribesItsDevice) {
    const DeviceInfo info = query_device(context);
    ASSERT_TRUE(info.uuid);
    if (context.renderer().starts_with("llvmpipe")) {
        EXPECT_EQ(std::string(info.uuid->begin(), info.uuid->begin() + 4), "mesa");
        EXPECT_FALSE(info.pci || info.vendor_id || info.device_id);
        EXPECT_TRUE(info.driver_data.empty());
    }
}

TEST_F(RealMesa, TakesWhatWeForwardToHardware) {
    Objects objects;
    const GLuint name = objects.filled(GL_TEXTURE_2D);
    // The export is the stand-in's, as software has no dma-buf; the flush is Mesa's own.
    mesa::stand_in() = interop;
    if (context.renderer().starts_with("llvmpipe") && !std::filesystem::exists("/dev/udmabuf")) {
        EXPECT_TRUE(is_refused(ExportFault::unsupported, "no dma-buf from its driver (status 2)",
                               [&] { return Export::of(context, GL_TEXTURE_2D, name); }));
    }
    mesa::stand_in()->export_object = [](void*, void*, auto*, mesa::ObjectReply* reply) {
        reply->descriptor = memfd_of(Bytes(4096)).release();
        return mesa::Status::success;
    };
    EXPECT_NO_THROW(Export::of(context, GL_TEXTURE_2D, name).flush());
    mesa::stand_in().reset();
}

TEST_F(RealMesa, ImportsAnImageInADmaBuf) {
    // Mesa's software driver takes a memfd for a dma-buf.
    const Bytes bytes = pattern(128 * 7 + 4096, 1);
    const MemoryLayout layout{.kind = DescriptorKind::dma_buf,
                              .allocation_size = std::ssize(bytes),
                              .size = std::ssize(bytes),
                              .internal_format = GL_RGBA8,
                              .width = 13,
                              .height = 7,
                              .depth = 1,
                              .stride = 128};
    std::optional<ImportedObject> texture;
    try {
        texture = ImportedObject::open(context, memfd_of(bytes).get(), layout);
    } catch (const Error& error) {
        ASSERT_EQ(error.kind(), ErrorKind::unavailable);
        ASSERT_TRUE(context.api() == gl::Api::glx || !std::getenv("LIGHTWELL_TEST_NEW_MESA"))
            << error.what();
        GTEST_SKIP() << error.what();
    }
    ASSERT_EQ(texture->gl_target(), GLenum{GL_TEXTURE_2D});
    Bytes seen(13 * 7 * 4);
    glGetTextureImage(texture->gl_name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, 13 * 7 * 4, seen.data());
    for (int row = 0; row < 7; ++row) {
        EXPECT_TRUE(std::equal(&bytes[128 * row], &bytes[128 * row + 52], &seen[52 * row])) << row;
    }
}

}  // namespace
}  // namespace lightwell::test
