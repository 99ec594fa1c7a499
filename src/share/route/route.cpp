#include <algorithm>

#include "core/errors.hpp"
#include "core/opencl/operations.hpp"
#include "core/trace.hpp"
#include "gl/guards.hpp"
#include "gl/headless.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell {

std::string_view to_string(Route route) {
    switch (route) {
        case Route::undecided: return "undecided";
        case Route::registered: return "registered";
        case Route::imported: return "imported";
        case Route::host_mapped: return "host_mapped";
        case Route::staged: return "staged";
    }
    core::fail(ErrorKind::invalid_argument, "{} is not a Route", static_cast<int>(route));
}

namespace share {
namespace {

std::string both_devices(const gl::ContextState& context, const core::Queue& queue) {
    return fmt::format("{} ({}) and OpenGL ({})", to_string(queue.device),
                       device_name(queue.device), context.facts().renderer);
}

/// LIGHTWELL_ROUTE speaks for the whole process, so it passes over what it cannot apply to.
std::optional<Route> forced_route(const ShareOptions& options,
                                  std::span<const Candidate> candidates) {
    const std::optional<Route> route = route_from_environment();
    if (options.route) {
        return options.route;
    }
    return route && std::ranges::count(candidates, *route, &Candidate::route) > 0 ? route
                                                                                  : std::nullopt;
}

/// The cause and the remedy of the best route's refusal.
std::string explain(const RouteReport& report, const ShareOptions& options) {
    if (!report.refused.empty()) {
        return report.refused.front().reason + "; " + report.refused.front().remedy;
    }
    return options.route ? "the options ask for it" : "LIGHTWELL_ROUTE asks for it; unset that";
}

}  // namespace

Link choose_route(gl::ContextState& context, const core::Queue& queue, const ShareOptions& options,
                  std::span<const Candidate> candidates) {
    const core::TraceRange range("choose sharing route");
    const std::optional<Route> forced = forced_route(options, candidates);
    const bool strict = strict_from_environment() || options.strict;
    Link link{nullptr, queue, {}};
    RouteReport& report = link.report;
    for (const Candidate& candidate : candidates) {
        if (forced && candidate.route != *forced) {
            continue;
        }
        if (candidate.route == Route::staged && strict) {
            core::fail(ErrorKind::unavailable,
                       "strict mode forbids staging through the host between {}: {}",
                       both_devices(context, queue), explain(report, options));
        }
        try {
            const gl::ErrorScope errors;
            link.attachment = candidate.attach();
        } catch (const Refused& refused) {
            report.refused.push_back({candidate.route, refused.what(), refused.remedy()});
            continue;
        }
        report.route = candidate.route;
        report.reason = candidate.how;
        if (forced) {
            report.reason += options.route ? ", as the options ask" : ", as LIGHTWELL_ROUTE asks";
        }
        if (!report.refused.empty()) {
            report.reason += ", because " + report.refused.front().reason;
        }
        if (report.route == Route::staged && !options.route &&
            context.is_first("staged " + to_string(queue.device))) {
            core::warn(fmt::format("data between {} is staged through the host, which is slow: {}",
                                   both_devices(context, queue), explain(report, options)));
        }
        return link;
    }
    core::fail(ErrorKind::unavailable, "the route {} is not available between {}: {}",
               to_string(forced.value_or(Route::undecided)), both_devices(context, queue),
               report.refused.empty() ? "it does not serve this kind of object on this device"
                                      : explain(report, options));
}

core::Queue resolve(const gl::ContextState& context, Stream stream) {
    const std::optional<gl::Uuid>& gpu = context.facts().uuid;
    const std::optional<Device> device =
        stream.kind() == DeviceKind::cuda && gpu ? gl::cuda_device_with(*gpu) : std::nullopt;
    return core::Queue::of_any(stream, device.value_or(Device::cuda()));
}

std::optional<gl::Uuid> uuid_of(const core::Queue& queue) {
    if (queue.is_cuda()) {
        return gl::uuid_of_cuda_device(queue.device.index);
    }
    return queue.is_opencl() ? core::opencl::device_uuid(queue.device.index) : std::nullopt;
}

void require_same_gpu(const gl::ContextState& context, const core::Queue& queue) {
    const gl::ContextFacts& facts = context.facts();
    if (facts.vendor.find("NVIDIA") == std::string::npos) {
        const std::string lack = gl::what_nvidia_gl_lacks(context.api());
        throw Refused(
            "OpenGL does not run on NVIDIA's driver",
            !lack.empty()
                ? lack
                : "run with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia, "
                  "or use gl::Context::headless(device)");
    }
    if (facts.uuid && *facts.uuid != gl::uuid_of_cuda_device(queue.device.index)) {
        const std::optional<Device> own = gl::cuda_device_with(*facts.uuid);
        throw Refused("OpenGL runs on another GPU",
                      fmt::format("compute on {}, or use gl::Context::headless(device)",
                                  own ? to_string(*own) : "that GPU (see CUDA_VISIBLE_DEVICES)"));
    }
}

}  // namespace share
}  // namespace lightwell
