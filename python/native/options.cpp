#include "options.hpp"

#include <algorithm>
#include <limits>

#include <lightwell/core/error.hpp>

namespace lightwell::python {
namespace {

std::string describe(nb::handle value) {
    const std::string text = nb::repr(value).c_str();
    const bool is_brief = text.size() <= 60 && text.find('\n') == std::string::npos;
    return is_brief ? text : "this " + std::string(nb::inst_name(value).c_str());
}

std::string complaint(Argument argument, std::string_view wanted) {
    return std::string(argument.name) + " must be " + std::string(wanted) + ", not " +
           describe(argument.value);
}

[[noreturn]] void wrong_value(Argument argument, std::string_view wanted) {
    throw Error(ErrorKind::invalid_argument, complaint(argument, wanted));
}

}  // namespace

void wrong_type(Argument argument, std::string_view wanted) {
    PyErr_Clear();
    throw nb::type_error(complaint(argument, wanted).c_str());
}

std::size_t position_in(Argument argument, std::span<const std::string_view> names) {
    const bool is_text = nb::isinstance<nb::str>(argument.value);
    if (is_text) {
        const auto found = std::ranges::find(names, from_python<std::string>(argument));
        if (found != names.end()) {
            return static_cast<std::size_t>(found - names.begin());
        }
    }
    std::string wanted = "one of";
    for (const std::string_view& name : names) {
        wanted.append(&name == names.data() ? " '" : ", '").append(name).append("'");
    }
    if (is_text) {
        wrong_value(argument, wanted);
    }
    wrong_type(argument, wanted);
}

nb::tuple items_of(Argument argument, std::size_t count, std::string_view wanted) {
    if (PySequence_Check(argument.value.ptr()) == 0 || nb::isinstance<nb::str>(argument.value)) {
        wrong_type(argument, wanted);
    }
    if (nb::len(argument.value) != count) {
        wrong_value(argument, wanted);
    }
    return nb::tuple(argument.value);
}

template <>
bool from_python(Argument argument) {
    const bool is_number = PyNumber_Check(argument.value.ptr()) != 0;
    const int truth = is_number ? PyObject_IsTrue(argument.value.ptr()) : -1;
    if (truth < 0) {
        wrong_type(argument, "True or False");
    }
    return truth != 0;
}

template <>
std::int64_t from_python(Argument argument) {
    const auto integer = nb::steal(PyNumber_Index(argument.value.ptr()));
    if (!integer.is_valid()) {
        wrong_type(argument, "an integer");
    }
    int overflow = 0;
    const std::int64_t value = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
    if (overflow != 0) {
        wrong_value(argument, "an integer of at most 64 bits");
    }
    return value;
}

template <>
int from_python(Argument argument) {
    const auto value = from_python<std::int64_t>(argument);
    if (!std::in_range<int>(value)) {
        wrong_value(argument, "an integer of at most 32 bits");
    }
    return static_cast<int>(value);
}

template <>
double from_python(Argument argument) {
    const double value = PyFloat_AsDouble(argument.value.ptr());
    if (PyErr_Occurred() != nullptr) {
        wrong_type(argument, "a number");
    }
    return value;
}

template <>
std::string from_python(Argument argument) {
    if (!nb::isinstance<nb::str>(argument.value)) {
        wrong_type(argument, "a string");
    }
    const nb::bytes text(
        nb::steal(PyUnicode_AsEncodedString(argument.value.ptr(), "utf-8", "replace")));
    return {text.c_str(), text.size()};
}

template <>
Dims from_python(Argument argument) {
    std::array<std::int64_t, Dims::max_rank> values{};
    const nb::tuple items(argument.value);
    if (items.size() > values.size()) {
        throw Error(ErrorKind::too_large,
                    "an array has at most 8 axes, and this has " + std::to_string(items.size()));
    }
    for (std::size_t axis = 0; axis < items.size(); ++axis) {
        values[axis] = from_python<std::int64_t>({items[axis], argument.name});
    }
    return Dims(std::span(values.data(), items.size()));
}

template <>
Stream from_python(Argument argument) {
    if (argument.value.is_none()) {
        return Stream::cpu();
    }
    if (nb::isinstance<nb::tuple>(argument.value)) {
        return reinterpret_cast<_cl_command_queue*>(nb::cast<std::uintptr_t>(argument.value[0]));
    }
    // 1 is the legacy default stream's other name.
    const auto handle = from_python<std::int64_t>(argument);
    return Stream::cuda(reinterpret_cast<CUstream_st*>(handle == 1 ? 0 : handle));
}

template <>
Device from_python(Argument argument) {
    const int ordinal = from_python<int>(argument);
    return ordinal < 0 ? Device::cpu() : Device::cuda(ordinal);
}

bool Options::asks_for_picture() const {
    const nb::handle copy = find("copy");
    if (!copy || !nb::isinstance<nb::str>(copy)) {
        return false;
    }
    if (from_python<std::string>({copy, "copy"}) != "picture") {
        wrong_value({copy, "copy"}, "True, False or 'picture'");
    }
    return true;
}

nb::handle Options::find(const char* name) const {
    PyObject* value = PyDict_GetItemString(values_.ptr(), name);
    return value == Py_None ? nullptr : value;
}

nb::object to_python(std::string_view text) {
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                          "backslashreplace"));
}

nb::object to_python(const Dims& dims) {
    nb::list values;
    for (const std::int64_t value : dims) {
        values.append(value);
    }
    return nb::tuple(values);
}

nb::object to_python(Stream stream) {
    return stream.kind() == DeviceKind::cpu
               ? nb::none()
               : nb::cast(reinterpret_cast<std::uintptr_t>(stream.cuda_handle()));
}

int ordinal_of(Device device) {
    return device.kind == DeviceKind::cpu ? -1 : device.index;
}

}  // namespace lightwell::python
