#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <lightwell/core/error.hpp>

namespace lightwell::test {

/// Whether `action` throws an `Error` of that kind, in one line that contains `words`.
template <class Action>
testing::AssertionResult fails_with(ErrorKind kind, std::string_view words, Action action) {
    try {
        action();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        if (error.kind() == kind && message.find(words) != std::string_view::npos &&
            message.find('\n') == std::string_view::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure()
               << "threw kind " << static_cast<int>(error.kind()) << ": " << message;
    }
    return testing::AssertionFailure() << "threw nothing";
}

/// Collects Lightwell's warnings while it lives.
class CapturedWarnings {
public:
    CapturedWarnings()
        : previous_(set_warning_handler(
              [this](std::string_view message) { messages_.emplace_back(message); })) {}
    ~CapturedWarnings() { set_warning_handler(previous_); }
    CapturedWarnings(const CapturedWarnings&) = delete;
    CapturedWarnings& operator=(const CapturedWarnings&) = delete;

    [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }

private:
    std::vector<std::string> messages_;
    WarningHandler previous_;
};

}  // namespace lightwell::test
