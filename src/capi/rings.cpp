// Rings. A producer's calls look only at the table of handles, and so need no context.

#include <chrono>
#include <iterator>

#include <lightwell/share/ring.hpp>
#include <lightwell/share/rules.hpp>

#include "capi/sharing.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

struct RingObject {
    static constexpr std::string_view noun = "a ring";
    Ring ring;
    std::chrono::duration<double> timeout;
};

struct FrameObject {
    static constexpr std::string_view noun = "a ring's frame";
    RingFrame frame;
};

/// Another producer, or a take of the last frame again, may get to a free slot first.
Mapping acquire(RingObject& object, Stream stream, const Dims& shape) {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
        const auto left = object.timeout - (std::chrono::steady_clock::now() - start);
        const bool saw_a_slot = left.count() > 0 && object.ring.wait_for_slot(left);
        try {
            return object.ring.acquire(stream, shape);
        } catch (const RuleError& error) {
            if (!saw_a_slot || error.rule() != Rule::ring_full) {
                throw;
            }
        }
    }
}

lightwell_frame_info info_of(const RingFrame& frame) {
    lightwell_frame_info info{.struct_size = 0,
                              .gl_name = frame.gl_name(),
                              .is_new = frame.is_new() ? 1U : 0U,
                              .rank = static_cast<std::uint32_t>(frame.shape().rank()),
                              .number = frame.number(),
                              .size = frame.size(),
                              .shape = {}};
    std::ranges::copy(frame.shape(), info.shape);
    return info;
}

}  // namespace

lightwell_status lightwell_ring_create(lightwell_context context, int64_t size,
                                       const lightwell_ring_options* options,
                                       lightwell_ring* ring) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(ring, "ring");
        const auto owner = find<ContextObject>(context);
        const auto asked = read_or_default(options, "options");
        require_known_flags(asked.flags, LIGHTWELL_RING_STRICT, "options.flags");
        if (!(asked.timeout >= 0)) {
            reject("`options.timeout` is {}; give seconds, from 0 to infinity", asked.timeout);
        }
        RingOptions ours{.drop_when_full = (asked.flags & LIGHTWELL_RING_DROP_WHEN_FULL) != 0,
                         .share = {.strict = (asked.flags & LIGHTWELL_RING_STRICT) != 0}};
        if (asked.slots != 0) {
            ours.slots = asked.slots;
        }
        handle = add_new<RingObject>(Ring::create(owner->context, size, ours),
                                     std::chrono::duration<double>(asked.timeout));
    });
}

lightwell_status lightwell_ring_acquire(lightwell_ring ring,
                                        const lightwell_acquire_request* request,
                                        lightwell_array* array, lightwell_mapping* mapping) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(mapping, "mapping");
        const auto found = find<RingObject>(ring);
        const auto asked = read_or_default(request, "request");
        const Output output(array, "array");
        if (asked.rank > std::size(asked.shape)) {
            reject("a frame has at most {} axes, not {}", std::size(asked.shape), asked.rank);
        }
        const Stream stream = to_stream(asked.device_kind, asked.stream);
        const auto slot = std::make_shared<MappingObject>();
        slot->is_ring_slot = true;
        slot->of_buffer = acquire(*found, stream, Dims(std::span(asked.shape, asked.rank)));
        const lightwell_array ours = array_of(slot->of_buffer);
        handle = add(slot);
        output.fill(ours);
    });
}

lightwell_status lightwell_ring_take(lightwell_ring ring, uint32_t flags,
                                     lightwell_frame_info* info, lightwell_frame* frame) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(frame, "frame");
        const auto found = find<RingObject>(ring);
        const Output output(info, "info");
        require_known_flags(flags, LIGHTWELL_TAKE_LATEST, "flags");
        RingFrame taken = flags != 0 ? found->ring.take_latest() : found->ring.take_next();
        lightwell_frame_info ours{};
        if (taken) {
            ours = info_of(taken);
            handle = add_new<FrameObject>(std::move(taken));
        }
        output.fill(ours);
    });
}

lightwell_status lightwell_ring_resize(lightwell_ring ring, int64_t size) {
    return guarded([&] { find<RingObject>(ring)->ring.resize(size); });
}

lightwell_status lightwell_ring_close(lightwell_ring ring) {
    return guarded([&] { find<RingObject>(ring)->ring.close(); });
}

lightwell_status lightwell_ring_describe(lightwell_ring ring, lightwell_ring_state* state) {
    return guarded([&] {
        const auto found = find<RingObject>(ring);
        const Ring& ours = found->ring;
        Output(state, "state")
            .fill({0, static_cast<std::uint32_t>(ours.route()), ours.free_slots(),
                   ours.waiting_frames(), ours.dropped_frames(), ours.size()});
    });
}
