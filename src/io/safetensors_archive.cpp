#include "io/safetensors_archive.hpp"

#include "core/errors.hpp"

namespace lightwell::io {

SafetensorsArchive::SafetensorsArchive(const InputFile& file)
    : file_(file), header_(read_safetensors_header(*file.from(0))) {
    if (header_.keys.empty()) {
        core::fail(ErrorKind::bad_file, "it is a .safetensors file with no tensor in it");
    }
}

OpenArray SafetensorsArchive::open(std::string_view key) const {
    const TensorEntry& entry = header_.entries.find(key)->second;
    return {describe(entry), file_.from(header_.data_start + entry.begin)};
}

}  // namespace lightwell::io
