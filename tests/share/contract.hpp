#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <lightwell/share.hpp>

#include "core/memory.hpp"
#include "share/opencl_support.hpp"
#include "share/route/formats.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/variable.hpp"

namespace lightwell::test {

/// A sort of OpenGL context.
enum class Profile : std::uint8_t { usual, compatibility, es };

/// One way between a device and OpenGL, and how to force it.
struct BackEnd {
    const char* name;
    Device device;  ///< For OpenCL, any that suits the route.
    Route route;
    const char* disabled = "";  ///< For LIGHTWELL_DISABLE.
    bool lasting = false;
    Profile profile = Profile::usual;
};

inline void PrintTo(const BackEnd& back_end, std::ostream* out) {  // NOLINT(*-identifier-naming)
    *out << back_end.name;
}

[[nodiscard]] std::vector<BackEnd> all_back_ends();
[[nodiscard]] std::vector<BackEnd> image_back_ends();
[[nodiscard]] std::vector<BackEnd> cuda_back_ends();
[[nodiscard]] std::vector<BackEnd> opencl_back_ends();
/// Those for images whose device has arrays with addresses.
[[nodiscard]] std::vector<BackEnd> transfer_back_ends();
/// Those of the list that serve another sort of context, in that context.
[[nodiscard]] std::vector<BackEnd> in_profile(Profile profile, std::vector<BackEnd> back_ends);

/// The tests' GL context, on the first GPU if there is one: headless EGL, or with
/// LIGHTWELL_TEST_GLX=1 a hidden window's compatibility context.
[[nodiscard]] const gl::Context& test_context(Profile profile = Profile::usual);

/// The environment variable's number, or `otherwise`.
[[nodiscard]] int count_setting(const char* name, int otherwise);

[[nodiscard]] std::int64_t open_descriptors();

/// Runs with the context current, and fails if a warning or a GL error is left at the end.
class GlTest : public testing::Test {
public:
    explicit GlTest(Profile profile = Profile::usual) : context(test_context(profile)) {}
    void TearDown() override;

    const gl::Context context;
    const gl::CurrentScope scope{context};
    std::optional<CapturedWarnings> warnings{std::in_place};
};

/// The contract that every back end keeps. CUDA's work goes on a side stream, and OpenCL's, when it
/// is staged or pinned, on a queue that is out of order.
class ShareTest : public GlTest, public testing::WithParamInterface<BackEnd> {
protected:
    ShareTest() : GlTest(GetParam().profile) {}
    void SetUp() override;

    [[nodiscard]] static ShareOptions options();
    /// Whether the back end serves buffers that OpenGL allocated.
    [[nodiscard]] static bool adopts();
    [[nodiscard]] static ShareOptions route_only() { return {.route = GetParam().route}; }
    [[nodiscard]] const core::Queue& queue() const {
        return users_ != nullptr ? users_->queue() : queue_->get();
    }
    [[nodiscard]] Stream stream() const { return queue().stream(); }
    [[nodiscard]] UsersOpenCl& users() { return *users_; }
    /// Where the arrays of transfers are: as `queue()`, but the CPU for OpenCL.
    [[nodiscard]] core::Queue array_queue() const {
        return users_ != nullptr ? core::Queue{} : queue();
    }

private:
    void start_opencl();

    Variable disabled_{"LIGHTWELL_DISABLE", GetParam().disabled};
    std::optional<core::OwnedQueue> queue_;
    UsersOpenCl* users_ = nullptr;
};

/// The same for textures, to which pinned memory does not apply.
class ImageTest : public ShareTest {
protected:
    [[nodiscard]] Texture make(PixelFormat format, int width, int height) const {
        return Texture::create(context, {.format = format, .width = width, .height = height},
                               options());
    }
};

using Bytes = std::vector<std::uint8_t>;

/// Bytes that depend on their position and the seed.
[[nodiscard]] Bytes pattern(std::int64_t size, std::uint64_t seed);

/// The same for texels. Floats are ordinary numbers, as OpenGL need not keep NaN's bits or
/// subnormals.
[[nodiscard]] Bytes texel_pattern(const share::Format& format, std::int64_t texels,
                                  std::uint64_t seed);

void put(const MappedBuffer& mapping, const Bytes& bytes);
[[nodiscard]] Bytes get(const MappedBuffer& mapping);

/// Tightly packed texels, through the mapping's pixels, its CUDA array, or OpenCL.
void put(const MappedImage& mapping, const Bytes& bytes);
[[nodiscard]] Bytes get(const MappedImage& mapping);

/// A copy of some bytes where a queue runs.
class DeviceBytes {
public:
    DeviceBytes(const core::Queue& queue, const Bytes& bytes);

    [[nodiscard]] MutableArrayView view(DType dtype, const Dims& shape, const Dims& strides = {},
                                        std::int64_t offset = 0) const {
        return {memory_.data() + offset, dtype, shape, strides, queue_.stream()};
    }
    [[nodiscard]] Bytes get() const;

private:
    core::Queue queue_;
    core::Memory memory_;
};

/// One layer's texels, through OpenGL alone, laid out as a mapping's.
void gl_put(const Texture& texture, SubImage part, const Bytes& bytes);
[[nodiscard]] Bytes gl_get(const Texture& texture, SubImage part = {});
/// Fills one layer by calls that OpenGL ES has too.
void gl_upload(const Texture& texture, SubImage part, share::PixelLayout layout,
               const Bytes& bytes);

/// Through OpenGL alone.
void gl_put(GLuint buffer, const Bytes& bytes);
[[nodiscard]] Bytes gl_get(GLuint buffer, std::int64_t size);

/// A GL buffer of the user's own.
class UsersBuffer {
public:
    explicit UsersBuffer(const Bytes& bytes);
    ~UsersBuffer() { glDeleteBuffers(1, &name); }
    UsersBuffer(const UsersBuffer&) = delete;
    UsersBuffer& operator=(const UsersBuffer&) = delete;

    void fill(const Bytes& bytes) const;

    GLuint name = 0;
};

/// Whether `action` breaks that rule, with a message that names `object` and the rule.
template <class Action>
testing::AssertionResult breaks(Rule rule, const std::string& object, Action action) {
    try {
        (void)action();
    } catch (const RuleError& error) {
        const std::string message = error.what();
        if (error.rule() == rule && message.find(object) != std::string::npos &&
            message.find(to_string(rule)) != std::string::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << message;
    }
    return testing::AssertionFailure() << "threw nothing";
}

}  // namespace lightwell::test

#define LIGHTWELL_ON_EACH_OF(back_ends, Suite)                                         \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(lightwell::test::back_ends()), \
                             [](const auto& each) { return each.param.name; })

/// As that, for a context of another `Profile`, whose name starts those of the tests.
#define LIGHTWELL_IN_PROFILE(profile, back_ends, Suite)                                  \
    INSTANTIATE_TEST_SUITE_P(                                                            \
        profile, Suite,                                                                  \
        testing::ValuesIn(lightwell::test::in_profile(lightwell::test::Profile::profile, \
                                                      lightwell::test::back_ends())),    \
        [](const auto& each) { return each.param.name; })
