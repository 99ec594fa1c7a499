#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <typeinfo>

#include <fmt/core.h>

#include <lightwell/lightwell.h>
#include <lightwell/core/array_view.hpp>
#include <lightwell/share/opencl_array.hpp>

/// What every function of the C interface does with errors, handles and structs.
namespace lightwell::capi {

/// A failure that only the C interface can have.
class Failure : public std::runtime_error {
public:
    Failure(lightwell_status code, const std::string& message)
        : std::runtime_error(message), status(code) {}

    lightwell_status status;
};

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
    throw Failure(LIGHTWELL_INVALID_ARGUMENT, fmt::format(format, std::forward<Args>(args)...));
}

/// Keeps the message of the exception being handled, and returns its status.
[[nodiscard]] lightwell_status record_failure() noexcept;

template <class Body>
[[nodiscard]] lightwell_status guarded(const Body& body) noexcept {
    try {
        body();
        return LIGHTWELL_OK;
    } catch (...) {
        return record_failure();
    }
}

template <class T>
T& required(T* pointer, std::string_view name) {
    if (pointer == nullptr) {
        reject("`{}` is null", name);
    }
    return *pointer;
}

void require_known_flags(std::uint32_t flags, std::uint32_t highest, std::string_view name);

/// Narrows to an enumeration whose values run from 0 or 1 to `last`.
template <class Enum>
[[nodiscard]] Enum to_enum(std::uint32_t value, Enum last, std::string_view name) {
    if (value > static_cast<std::uint32_t>(last)) {
        reject("{} is not a {}", value, name);
    }
    return static_cast<Enum>(value);
}

// Handles

[[nodiscard]] lightwell_handle add_object(std::shared_ptr<void> object, const std::type_info& type);
[[nodiscard]] std::shared_ptr<void> find_object(lightwell_handle handle, const std::type_info& type,
                                                std::string_view noun);
void remove_object(lightwell_handle handle);

template <class Object>
[[nodiscard]] lightwell_handle add(std::shared_ptr<Object> object) {
    return add_object(std::move(object), typeid(Object));
}

template <class Object, class... Parts>
[[nodiscard]] lightwell_handle add_new(Parts&&... parts) {
    return add(std::make_shared<Object>(Object{std::forward<Parts>(parts)...}));
}

/// It stays alive while the result does, though another thread releases the handle.
template <class Object>
[[nodiscard]] std::shared_ptr<Object> find(lightwell_handle handle) {
    return std::static_pointer_cast<Object>(find_object(handle, typeid(Object), Object::noun));
}

/// Where a new handle goes. It is 0 until then.
[[nodiscard]] inline lightwell_handle& new_handle(lightwell_handle* place, std::string_view name) {
    return required(place, name) = 0;
}

// Structs

/// The caller's size, checked.
[[nodiscard]] std::size_t size_of_struct(const void* theirs, std::string_view name);
void require_zero_from(const void* theirs, std::size_t known, std::string_view name);

/// The caller's struct, with 0 for the fields that it lacks.
template <class Struct>
[[nodiscard]] Struct read(const Struct* theirs, std::string_view name) {
    static_assert(sizeof(Struct) % 8 == 0);
    Struct ours{};
    std::memcpy(&ours, theirs, std::min(size_of_struct(theirs, name), sizeof ours));
    require_zero_from(theirs, sizeof ours, name);
    if constexpr (requires { ours.reserved; }) {
        if (ours.reserved != 0) {
            throw Failure(LIGHTWELL_INVALID_STRUCT,
                          fmt::format("`{}.reserved` is not 0; zero the struct first", name));
        }
    }
    return ours;
}

template <class Struct>
[[nodiscard]] Struct read_or_default(const Struct* theirs, std::string_view name) {
    return theirs != nullptr ? read(theirs, name) : Struct{};
}

/// A struct of the caller's to fill. It is checked first, so that filling it cannot fail.
template <class Struct>
class Output {
public:
    Output(Struct* theirs, std::string_view name)
        : theirs_(theirs), size_(std::min(size_of_struct(theirs, name), sizeof(Struct))) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    void fill(Struct ours) const noexcept {
        ours.struct_size = static_cast<std::uint32_t>(size_);
        std::memcpy(theirs_, &ours, size_);
    }

private:
    void* theirs_;
    std::size_t size_;
};

// Arrays

[[nodiscard]] Stream to_stream(std::uint32_t device_kind, void* stream);
[[nodiscard]] DType to_dtype(std::uint32_t dtype);
[[nodiscard]] std::uint32_t from_dtype(DType dtype);

/// For OpenCL, `data` is the `cl_mem`, and the offset is still to be applied.
[[nodiscard]] MutableArrayView to_view(const lightwell_array& array);
[[nodiscard]] opencl::ArrayView to_opencl_view(const lightwell_array& array);
[[nodiscard]] lightwell_array from_view(const ArrayView& view);
[[nodiscard]] lightwell_array from_view(const opencl::ArrayView& view);

}  // namespace lightwell::capi
