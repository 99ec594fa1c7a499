#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace lightwell::test {

/// Sets an environment variable while it lives.
class Variable {
public:
    Variable(const char* name, const char* value) : name_(name) {
        if (const char* previous = std::getenv(name)) {
            previous_ = previous;
        }
        setenv(name, value, 1);
    }
    ~Variable() { previous_ ? setenv(name_, previous_->c_str(), 1) : unsetenv(name_); }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

private:
    const char* name_;
    std::optional<std::string> previous_;
};

}  // namespace lightwell::test
