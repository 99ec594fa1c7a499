#include <algorithm>

#include "core/errors.hpp"
#include "core/memory.hpp"
#include "core/opencl/operations.hpp"
#include "gl/guards.hpp"
#include "gl/object.hpp"
#include "share/doctor/doctor.hpp"
#include "share/doctor/side.hpp"
#include "share/object/handles.hpp"
#include "share/route/buffer_storage.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Odd, so that a wrong pitch shows.
constexpr int width = 63;
constexpr int height = 17;
constexpr std::int64_t frame_bytes = std::int64_t{width} * height * 4;
/// Enough to use each of a ring's slots again.
constexpr int ring_frames = 8;

void require_equal(const Bytes& arrived, const Bytes& sent, std::string_view where) {
    const auto wrong = std::ranges::mismatch(arrived, sent).in1;
    if (wrong != arrived.end()) {
        core::fail(ErrorKind::graphics,
                   "the data arrived in {} wrong, from byte {} of {}; update the driver, and until "
                   "then choose another route with LIGHTWELL_ROUTE",
                   where, wrong - arrived.begin(), sent.size());
    }
}

/// A buffer that only OpenGL knows.
class PlainBuffer {
public:
    PlainBuffer(const gl::Context& context, const Bytes& contents)
        : object_(context, gl::ObjectKind::buffer), size_(std::ssize(contents)) {
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, name());
        glBufferData(GL_COPY_WRITE_BUFFER, size_, contents.data(), GL_STREAM_COPY);
    }

    [[nodiscard]] GLuint name() const { return object_.name(); }

    [[nodiscard]] Bytes read() const {
        Bytes contents(size_);
        read_buffer(contents.data(), name(), size_);
        return contents;
    }

private:
    gl::Object object_;
    std::int64_t size_;
};

void copy_frame_in_gl(GLuint to, GLuint from, std::int64_t to_offset = 0) {
    copy_buffer(to, from, frame_bytes, to_offset);
}

/// Through a framebuffer, which is the only way in OpenGL ES.
Bytes read_frame_in_gl(const gl::Context& context, GLuint texture) {
    const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
    const gl::Bound bound(GL_READ_FRAMEBUFFER, framebuffer.name());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    const gl::PixelStore pack(gl::PixelDirection::pack, 0);
    Bytes pixels(frame_bytes);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

/// CUDA or the CPU, whose memory has addresses.
class AddressedSide final : public ComputeSide {
public:
    AddressedSide(Device device, std::int64_t bytes)
        : queue_(core::Queue::on(device)), memory_(queue_, bytes) {}

    [[nodiscard]] const core::Queue& queue() const override { return queue_; }

    void upload(const Bytes& bytes) override {
        core::upload(queue_, memory_.data(), bytes.data(), std::ssize(bytes));
    }
    void download(Bytes& bytes) override {
        core::download(queue_, bytes.data(), memory_.data(), std::ssize(bytes));
    }

    void send(const MappedBuffer& to, std::int64_t from_offset) override {
        core::copy(queue_, to.data(), memory_.data() + from_offset, to.size());
    }
    void receive(const MappedBuffer& from) override {
        core::copy(queue_, memory_.data(), from.const_data(), from.size());
    }

    void send(const Texture& to) override { to.write(pixels()); }
    void receive(const Texture& from) override { from.read(pixels()); }

private:
    [[nodiscard]] MutableArrayView pixels() const {
        return {memory_.data(), DType::uint8, {height, width, 4}, {}, queue_.stream()};
    }

    core::Queue queue_;
    core::Memory memory_;
};

/// Transfers between one device and one context. Each returns the route that it took, or throws.
class Transfers {
public:
    Transfers(gl::Context context, Device device)
        : context_(std::move(context)),
          side_(device.kind == DeviceKind::opencl
                    ? make_opencl_side(context_, device, frame_bytes * ring_frames)
                    : std::make_unique<AddressedSide>(device, frame_bytes * ring_frames)),
          queue_(side_->queue()) {}

    RouteReport buffer(const ShareOptions& options) {
        const Buffer shared = Buffer::create(context_, frame_bytes, options);
        const Bytes out = put_on_device(1);
        Mapping mapping = map(shared, queue_, Access::overwrite);
        side_->send(mapping, 0);
        mapping.unmap();
        const PlainBuffer received(context_, Bytes(frame_bytes));
        copy_frame_in_gl(received.name(), shared.gl_name());
        require_equal(received.read(), out, "OpenGL");

        const Bytes back = new_pattern(1);
        const PlainBuffer source(context_, back);
        copy_frame_in_gl(shared.gl_name(), source.name());
        mapping = map(shared, queue_, Access::read);
        side_->receive(mapping);
        mapping.unmap();
        require_on_device(back);
        return shared.route_report();
    }

    RouteReport texture(const ShareOptions& options) {
        const Texture shared =
            Texture::create(context_, {.width = width, .height = height}, options);
        const Bytes out = put_on_device(1);
        side_->send(shared);
        require_equal(read_frame_in_gl(context_, shared.gl_name()), out, "OpenGL");
        const Bytes back = new_pattern(1);
        {
            const gl::Bound bound(GL_TEXTURE_2D, shared.gl_name());
            const gl::PixelStore unpack(gl::PixelDirection::unpack, 0);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                            back.data());
        }
        side_->receive(shared);
        require_on_device(back);
        return shared.route_report();
    }

    /// Nothing here waits between frames, so only the ring orders them, both ways.
    RouteReport ring(const ShareOptions& options) {
        Ring shared = Ring::create(context_, frame_bytes, {.share = options});
        const Bytes out = put_on_device(ring_frames);
        const PlainBuffer received(context_, Bytes(out.size()));
        for (std::int64_t offset = 0; offset < std::ssize(out); offset += frame_bytes) {
            Mapping mapping = acquire(shared, queue_);
            side_->send(mapping, offset);
            mapping.unmap();
            copy_frame_in_gl(received.name(), shared.take_next().gl_name(), offset);
        }
        require_equal(received.read(), out, "OpenGL");
        return shared.route_report();
    }

    RouteReport semaphores(const ShareOptions& options) {
        RouteReport report = ring(options);
        if (!report.refused.empty()) {  // It fell back on waits, within the same route.
            core::fail(ErrorKind::unavailable, "{}; {}", report.refused.front().reason,
                       report.refused.front().remedy);
        }
        return report;
    }

    RouteReport bridge(const ShareOptions& /*options*/) {
        const Bytes out = put_on_device(1);
        Bytes received(out.size());
        RouteReport report = side_->download_by_bridge(received);
        require_equal(received, out, "the bridge");
        return report;
    }

private:
    /// Never the same twice, so that memory left by an earlier trial cannot pass for it.
    Bytes new_pattern(int frames) {
        Bytes bytes(frame_bytes * frames);
        for (std::uint8_t& byte : bytes) {
            random_ = random_ * 1664525U + 1013904223U;
            byte = static_cast<std::uint8_t>(random_ >> 24U);
        }
        return bytes;
    }

    Bytes put_on_device(int frames) {
        Bytes bytes = new_pattern(frames);
        side_->upload(bytes);
        return bytes;
    }

    void require_on_device(const Bytes& expected) const {
        Bytes bytes(expected.size());
        side_->download(bytes);
        require_equal(bytes, expected, to_string(queue_.device));
    }

    gl::Context context_;
    std::unique_ptr<ComputeSide> side_;
    core::Queue queue_;
    std::uint32_t random_ = 1;
};

using Transfer = RouteReport (Transfers::*)(const ShareOptions&);

Trial attempt(const gl::Context& context, Device device, std::optional<Transfers>& transfers,
              const char* object, Transfer transfer, std::optional<Route> route) {
    Trial trial{object, !route, route.value_or(Route::undecided), {}};
    if (route == Route::staged && strict_from_environment()) {
        trial.finding = {Finding::Status::unavailable, "LIGHTWELL_STRICT=1 forbids it",
                         "unset that to allow it"};
        return trial;
    }
    try {
        if (!transfers) {
            transfers.emplace(context, device);
        }
        const gl::ErrorScope errors;
        const RouteReport report = ((*transfers).*transfer)({.route = route});
        errors.check("make the transfer");
        trial.route = report.route;
        trial.finding.detail = report.reason;
    } catch (const std::exception& error) {
        trial.finding = finding_from(error);
    }
    return trial;
}

std::vector<Route> routes_of(Device device) {
    if (device.kind == DeviceKind::cpu) {
        return {Route::host_mapped, Route::staged};
    }
    const bool is_cpu = device.kind == DeviceKind::opencl && core::opencl::is_cpu(device.index);
    return {Route::registered, is_cpu ? Route::host_mapped : Route::imported, Route::staged};
}

void erase(std::string& text, std::string_view from, std::string_view to) {
    const std::size_t start = text.find(from);
    const std::size_t end = text.find(to, start);
    if (end != std::string::npos) {
        text.erase(start, end + to.size() - start);
    }
}

}  // namespace

std::vector<Trial> run_trials(const gl::Context& context, Device device) {
    const std::vector<Route> routes = routes_of(device);
    std::optional<Transfers> transfers;
    std::vector<Trial> trials;
    const auto add = [&](const char* object, Transfer transfer, std::optional<Route> route) {
        trials.push_back(attempt(context, device, transfers, object, transfer, route));
        // The report names the route and both devices already.
        std::string& detail = trials.back().finding.detail;
        erase(detail, ", as the options", " ask");
        if (route) {
            erase(detail, "the route ", "): ");
        }
    };
    for (const auto& [object, transfer] : {std::pair{"buffer", &Transfers::buffer},
                                           {"texture", &Transfers::texture},
                                           {"ring", &Transfers::ring}}) {
        add(object, transfer, std::nullopt);
        for (const Route route : routes) {
            add(object, transfer, route);
        }
    }
    if (std::ranges::count(routes, Route::imported) > 0) {
        add("semaphores", &Transfers::semaphores, Route::imported);
    }
    if (device.kind == DeviceKind::opencl) {
        add("bridge", &Transfers::bridge, std::nullopt);
    }
    return trials;
}

}  // namespace lightwell::share
