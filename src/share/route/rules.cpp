#include "share/route/rules.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"

namespace lightwell {
namespace {

struct RuleText {
    Rule rule;
    std::string_view name;
    std::string_view fault;
    std::string_view remedy;
};

#define LIGHTWELL_RULE(name, fault, remedy) (RuleText{Rule::name, #name, fault, remedy})
constexpr std::array rule_texts{
    LIGHTWELL_RULE(use_after_unmap, "was used after it was unmapped or handed back",
                   "map or take it again"),
    LIGHTWELL_RULE(already_mapped, "is mapped already", "unmap it first"),
    LIGHTWELL_RULE(gl_use_while_mapped, "cannot serve OpenGL while it is mapped", "unmap it first"),
    LIGHTWELL_RULE(close_while_mapped, "cannot be closed while it is mapped",
                   "unmap it before you close it or its context"),
    LIGHTWELL_RULE(resize_while_mapped, "cannot get new storage while it is mapped",
                   "unmap it first"),
    LIGHTWELL_RULE(mapped_by_gl, "is mapped by OpenGL", "call glUnmapBuffer first"),
    LIGHTWELL_RULE(object_closed, "was closed, or its OpenGL context was",
                   "create or adopt it again"),
    LIGHTWELL_RULE(object_deleted, "was deleted in OpenGL",
                   "unmap and close it before you delete it"),
    LIGHTWELL_RULE(object_changed, "was given new storage in OpenGL",
                   "call refresh() before you change it, or now"),
    LIGHTWELL_RULE(object_lost, "was lost when a driver call failed",
                   "call refresh(), and fill it again"),
    LIGHTWELL_RULE(no_gl_context, "needs its OpenGL context, and none is current",
                   "make it current"),
    LIGHTWELL_RULE(
        wrong_gl_context,
        "belongs to another OpenGL context than the current one, and they share no objects",
        "make its own current, or one of its share group"),
    LIGHTWELL_RULE(
        wrong_thread, "was used on a thread that does not have its OpenGL context",
        "use it on the context's thread, or make a context of its share group current here"),
    LIGHTWELL_RULE(wrong_cuda_context, "is shared with another CUDA context",
                   "use a stream of that context, or call refresh() to move it"),
    LIGHTWELL_RULE(wrong_device, "is on another device",
                   "use a stream of its own device, or call refresh() to move it"),
    LIGHTWELL_RULE(write_through_read_mapping, "is mapped for reading only",
                   "ask for const elements, or map it with Access::write"),
    LIGHTWELL_RULE(view_too_large, "is smaller than the view asked of it",
                   "ask for less, or resize it"),
    LIGHTWELL_RULE(ring_full, "has no free slot",
                   "take a frame and hand it back, or give it more slots or drop_when_full"),
    LIGHTWELL_RULE(wrong_opencl_context, "is shared with another OpenCL context",
                   "use a queue of that context, or call refresh() to move it"),
};
#undef LIGHTWELL_RULE

const RuleText& text_of(Rule rule) {
    const auto* text = std::ranges::find(rule_texts, rule, &RuleText::rule);
    if (text == rule_texts.end()) {
        core::fail(ErrorKind::invalid_argument, "{} is not a Rule", static_cast<int>(rule));
    }
    return *text;
}

}  // namespace

std::string_view to_string(Rule rule) {
    return text_of(rule).name;
}

void share::broken(Rule rule, std::string_view object, std::string_view detail) {
    const RuleText& text = text_of(rule);
    throw RuleError(rule, fmt::format("{} {}{}; {} [{}]", object, text.fault,
                                      detail.empty() ? "" : fmt::format(" ({})", detail),
                                      text.remedy, text.name));
}

void share::not_current(const gl::ContextState& context, std::string_view object) {
    if (context.is_closed() || gl::drivers_are_gone()) {
        broken(Rule::object_closed, object);
    }
    if (gl::current_binding().context != nullptr) {
        broken(Rule::wrong_gl_context, object);
    }
    broken(context.was_last_used_here() ? Rule::no_gl_context : Rule::wrong_thread, object);
}

gl::Turn share::enter(gl::ContextState& context, std::string_view object) {
    if (context.is_current()) {
        // Another thread may close it before this one's turn comes.
        if (gl::Turn turn = context.enter(); !context.is_closed()) {
            return turn;
        }
    }
    not_current(context, object);
}

gl::ContextState& share::current_state(const gl::Context& context, std::string_view object) {
    gl::ContextState& state = gl::ContextState::of(context);
    enter(state, object);
    return state;
}

}  // namespace lightwell
