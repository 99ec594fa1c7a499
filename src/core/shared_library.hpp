#pragma once

#include <string>

namespace lightwell::core {

/// A library found at run time. It is never unloaded, as drivers do not survive that.
class SharedLibrary {
public:
    /// A missing library is not an error: the result is false, and `failure()` says why.
    [[nodiscard]] static SharedLibrary open(const char* name);

    /// Finds the library only if the process has loaded it already.
    [[nodiscard]] static SharedLibrary already_loaded(const char* name);

    /// The same for the first whose file name starts so, as wheels rename what they bring.
    [[nodiscard]] static SharedLibrary loaded_with_prefix(const char* prefix);

    explicit operator bool() const { return handle_ != nullptr; }
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Sets `function` to the symbol, or to null; returns whether it was found.
    template <class Function>
    bool load(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
        return function != nullptr;
    }

private:
    [[nodiscard]] void* symbol(const char* name) const;

    void* handle_ = nullptr;
    std::string failure_;
};

}  // namespace lightwell::core
