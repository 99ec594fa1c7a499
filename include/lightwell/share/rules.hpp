#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <lightwell/core/error.hpp>

namespace lightwell {

/// The rules of sharing, which every build checks. docs/sharing/rules.md explains each.
enum class Rule : std::uint8_t {
    use_after_unmap,
    already_mapped,
    gl_use_while_mapped,
    close_while_mapped,
    resize_while_mapped,
    mapped_by_gl,
    object_closed,
    object_deleted,
    object_changed,
    object_lost,
    no_gl_context,
    wrong_gl_context,
    wrong_thread,
    wrong_cuda_context,
    wrong_device,
    write_through_read_mapping,
    view_too_large,
    ring_full,
    wrong_opencl_context,
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(Rule rule);

/// An `Error` of kind `misuse`. The message names the object, the remedy and the rule.
class RuleError : public Error {
public:
    RuleError(Rule rule, const std::string& message)
        : Error(ErrorKind::misuse, message), rule_(rule) {}

    [[nodiscard]] Rule rule() const noexcept { return rule_; }

private:
    Rule rule_;
};

}  // namespace lightwell
