#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>

#include <gtest/gtest.h>

#include <fmt/format.h>

#include <lightwell/share.hpp>

#include "export/pattern.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/variable.hpp"

namespace lightwell::test {

/// Headless EGL on the first GPU if there is one; with LIGHTWELL_TEST_GLX=1, a hidden window's.
[[nodiscard]] const gl::Context& test_context();

/// Runs with the context current, and fails if a warning or a GL error is left at the end.
class ExportTest : public testing::Test {
public:
    void TearDown() override {
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        EXPECT_EQ(warnings->messages(), std::vector<std::string>{});
    }

    [[nodiscard]] bool on_nvidia() const { return context.cuda_device().has_value(); }
    [[nodiscard]] Device device() const { return context.cuda_device().value_or(Device::cpu()); }
    [[nodiscard]] Stream stream() const { return on_nvidia() ? Stream::cuda() : Stream::cpu(); }

    [[nodiscard]] static ImportedMemory import(const Export& exported) {
        return ImportedMemory::open(exported.descriptor().get(), exported.layout(),
                                    stream_for(exported.layout().kind));
    }

    const gl::Context context = test_context();
    const gl::CurrentScope scope{context};
    std::optional<CapturedWarnings> warnings{std::in_place};
};

class NvidiaExport : public ExportTest {
protected:
    void SetUp() override {
        if (!on_nvidia()) {
            skip_for_lack_of_gpu("OpenGL does not run on a CUDA device");
        }
    }
};

/// GL objects of the user's own, which go with it.
class Objects {
public:
    Objects() = default;
    ~Objects();
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;

    /// Made and bound, with no storage. A face stands for its cube.
    GLuint empty(GLenum target);
    GLuint buffer(const Bytes& bytes);
    /// Of any target but GL_TEXTURE_EXTERNAL_OES, in RGBA8: 13 x 13 for cubes, else 13 x 7 x 5 as
    /// far as it has axes. A cube array has 12 faces, and a buffer 364 bytes.
    GLuint filled(GLenum target, int levels = 1);
    /// Gives a level of the bound texture, and of every face of a cube, the storage of that step.
    static void specify(GLenum target, int level, int step, GLenum format = GL_RGBA8);

private:
    std::vector<std::pair<GLenum, GLuint>> made_;
};

[[nodiscard]] const std::vector<GLenum>& all_targets();
[[nodiscard]] GLenum binding_of(GLenum target);
[[nodiscard]] bool has_mipmaps(GLenum target);

template <class Action>
testing::AssertionResult is_refused(ExportFault fault, std::string_view words, Action action) {
    try {
        (void)action();
    } catch (const ExportError& error) {
        return error.fault() == fault && std::string_view(error.what()).find(words) != words.npos
                   ? testing::AssertionSuccess()
                   : testing::AssertionFailure() << error.what();
    }
    return testing::AssertionFailure() << "threw nothing";
}

[[nodiscard]] inline std::int64_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

[[nodiscard]] inline bool closes_on_exec(const FileDescriptor& descriptor) {
    return fcntl(descriptor.get(), F_GETFD) == FD_CLOEXEC;
}

/// Not close-on-exec.
[[nodiscard]] inline FileDescriptor memfd_of(const Bytes& bytes) {
    FileDescriptor file(memfd_create("test", 0));
    EXPECT_EQ(write(file.get(), bytes.data(), bytes.size()), std::ssize(bytes));
    return file;
}

/// A private folder for sockets.
class SocketFolder {
public:
    SocketFolder() : path_("/tmp/lightwell-XXXXXX") { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
    ~SocketFolder() { std::filesystem::remove_all(path_); }
    SocketFolder(const SocketFolder&) = delete;
    SocketFolder& operator=(const SocketFolder&) = delete;

    [[nodiscard]] std::string socket() const { return path_ + "/ring"; }

private:
    std::string path_;
};

/// The program of peer.cpp, which is killed unless it has ended.
class Peer {
public:
    explicit Peer(std::vector<std::string> words) {
        words.insert(words.begin(), std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                        "test-export-peer");
        std::vector<char*> pointers(words.size() + 1);
        for (std::size_t index = 0; index < words.size(); ++index) {
            pointers[index] = words[index].data();
        }
        EXPECT_EQ(posix_spawn(&id_, pointers[0], nullptr, nullptr, pointers.data(), environ), 0);
    }
    ~Peer() {
        signal(SIGKILL);
        (void)succeeds();
    }
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    void signal(int number) const {
        if (id_ > 0) {
            kill(id_, number);
        }
    }

    /// Waits for its end.
    [[nodiscard]] bool succeeds() {
        int status = -1;
        return id_ > 0 && waitpid(std::exchange(id_, 0), &status, 0) > 0 && status == 0;
    }

private:
    pid_t id_ = 0;
};

}  // namespace lightwell::test
