#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lightwell/share.hpp>

#include "share/opencl/memory.hpp"

namespace lightwell::test {

namespace cl = share::cl;

/// The first OpenCL device that is the CPU, or that is not.
[[nodiscard]] std::optional<Device> find_opencl_device(bool cpu);

/// A context and a queue, as a user makes them.
class UsersOpenCl {
public:
    struct Options {
        const gl::Context* shares_with = nullptr;
        bool out_of_order = false;
    };

    explicit UsersOpenCl(Device device) : UsersOpenCl(device, Options{}) {}
    UsersOpenCl(Device device, const Options& options);
    /// One that lasts as long as the process: a GPU takes long to make a context and a program.
    [[nodiscard]] static UsersOpenCl& kept(Device device, const Options& options);
    ~UsersOpenCl();
    UsersOpenCl(const UsersOpenCl&) = delete;
    UsersOpenCl& operator=(const UsersOpenCl&) = delete;

    [[nodiscard]] const core::Queue& queue() const { return queue_; }
    [[nodiscard]] Stream stream() const { return queue_.stream(); }

    /// A new buffer of those bytes.
    [[nodiscard]] cl::Memory hold(std::span<const std::uint8_t> bytes) const;

    /// `CheckAndStamp` in OpenCL, on a row of `words` and the row after it. Nothing orders it in
    /// a queue that is out of order.
    void check_and_stamp(cl_mem frame, std::size_t words, std::uint32_t number, bool checks);
    [[nodiscard]] bool saw_wrong() const;  ///< Since `kept` last gave it out.

    /// Each texel of `target` becomes that of `source`, with red and alpha exchanged.
    void exchange_red_and_alpha(cl_mem source, cl_mem target, int width, int height);

private:
    template <class... Arguments>
    void run(const char* kernel, std::array<std::size_t, 2> size, const Arguments&... arguments);

    core::opencl::Context context_;
    core::Queue queue_;
    cl_program program_ = nullptr;
    cl::Memory verdict_;
};

/// Copies tightly packed texels to or from a mapping: narrow ones through its image, where the
/// device has the format, and the others through its buffer.
void copy_opencl_texels(const MappedImage& mapping, std::uint8_t* bytes, bool to_image);

}  // namespace lightwell::test
