#include "fuzz/safetensors_header_check.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    lightwell::test::check_safetensors_header(bytes, std::ssize(bytes));
    lightwell::test::check_safetensors_json(bytes);
    return 0;
}
