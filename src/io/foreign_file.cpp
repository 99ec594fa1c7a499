#include "io/foreign_file.hpp"

#include <strings.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "io/text_table.hpp"

namespace lightwell::io {
namespace {

using namespace std::string_view_literals;

/// What is often given in place of an array, and has no line of Python, by its first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> foreign_formats{{
    {"\x80\x02", "a Python pickle"},
    {"\x80\x03", "a Python pickle"},
    {"\x80\x04", "a Python pickle"},
    {"\x80\x05", "a Python pickle"},
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"\x89HDF", "an HDF5 file"},
    {"\x1F\x8B", "a gzip file"},
    {"MATLAB", "a MATLAB file"},
    {"version https://git-lfs", "a Git LFS pointer"},
}};

constexpr std::string_view readable = "a .npy, .npz or .safetensors file";
constexpr std::string_view choose_key = ", with KEY as the name of one of its tensors";

/// A literal that gives Python this very file.
std::string python_literal(const std::filesystem::path& path) {
    // Libraries would take these for a home folder or a URL.
    const bool misleads = path.native().starts_with('~') ||
                          (path.is_relative() && path.native().find(':') != std::string::npos);
    const std::string name = (misleads ? "./" : "") + path.native();
    try {
        return nlohmann::json(name).dump();  // Python reads JSON's escapes alike.
    } catch (const nlohmann::json::type_error&) {
        // It is not UTF-8. Python has a lone surrogate for each such byte of a name.
        std::string literal = "\"";
        for (const char character : name) {
            const auto byte = static_cast<unsigned char>(character);
            const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
            literal += is_plain ? std::string(1, character)
                                : fmt::format("\\u{:04x}", byte < 0x80 ? byte : 0xDC00 + byte);
        }
        return literal + '"';
    }
}

[[noreturn]] void refuse_with_line(std::string_view format, std::string_view line,
                                   std::string_view advice = "") {
    core::fail(ErrorKind::bad_file, "it is {}, not {}; show it in Python{}: import lightwell, {}",
               format, readable, advice, line);
}

/// Before it wrote ZIP archives, torch began a file with a pickle of this number.
bool is_old_torch(std::string_view start) {
    constexpr std::string_view number = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
    return start.starts_with('\x80') && start.substr(0, 32).find(number) != std::string_view::npos;
}

/// Classic or BigTIFF, in either byte order.
bool is_tiff(std::string_view start) {
    return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                               [&](std::string_view magic) { return start.starts_with(magic); });
}

constexpr std::size_t nifti_header_size = 348;

/// Version 1 or 2, with the data in the same file (+) or beside it (i).
bool is_nifti(std::string_view start) {
    if (start.size() < nifti_header_size) {
        return false;
    }
    const std::string_view first = start.substr(344, 4);
    const std::string_view second = start.substr(4, 4);
    return first == "n+1\0"sv || first == "ni1\0"sv || second == "n+2\0"sv || second == "ni2\0"sv;
}

/// Up to `count` bytes of what a gzip file holds. Empty for any other file.
std::string gunzip_start(std::string_view start, std::size_t count) {
    std::string bytes(count, '\0');
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(start.data()));
    stream.avail_in = static_cast<uInt>(start.size());
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = static_cast<uInt>(count);
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream, MAX_WBITS + gzip_only) == Z_OK) {
        (void)inflate(&stream, Z_SYNC_FLUSH);
        (void)inflateEnd(&stream);
    }
    bytes.resize(count - stream.avail_out);
    return bytes;
}

bool is_named_as_table(const std::filesystem::path& path) {
    return std::ranges::any_of(std::array{".csv", ".tsv"}, [&](const char* ending) {
        return strcasecmp(path.extension().c_str(), ending) == 0;
    });
}

/// The columns to leave out are spelled out, so that a stray word among numbers is an error.
std::string read_csv_call(const std::string& name, const TextTable& table) {
    std::string options = ", header=None";
    switch (table.separator) {
        case ',': break;
        case ';': options += R"(, sep=";")"; break;
        case '\t': options += R"(, sep="\t")"; break;
        default: options += R"(, sep=r"\s+")"; break;
    }
    options += table.has_decimal_commas ? R"(, decimal=",")" : "";
    options += table.heading_lines > 0 ? fmt::format(", skiprows={}", table.heading_lines) : "";
    // Only the numbers are shown, so the encoding of the words does not matter.
    options += table.is_ascii ? "" : R"(, encoding_errors="replace")";
    const std::string call = fmt::format("read_csv({}{})", name, options);
    return table.label_columns.empty()
               ? call
               : fmt::format("{}.drop(columns=[{}])", call, fmt::join(table.label_columns, ", "));
}

}  // namespace

void refuse_torch_file(const std::filesystem::path& path, std::string_view pickle) {
    // A lone tensor's pickle opens with the function that rebuilds it.
    const bool is_tensor = pickle.find(
                               "\x80\x02"
                               "ctorch._utils\n") != std::string_view::npos;
    refuse_with_line("a PyTorch file",
                     fmt::format(R"(torch; lightwell.show(torch.load({}, map_location="cpu", )"
                                 "weights_only=True){}).wait()",
                                 python_literal(path), is_tensor ? "" : R"(["KEY"])"),
                     is_tensor ? "" : choose_key);
}

void refuse_torchscript_file(const std::filesystem::path& path) {
    refuse_with_line("a PyTorch file of TorchScript",
                     fmt::format(R"(torch; lightwell.show(torch.jit.load({}, map_location="cpu"))"
                                 R"(.state_dict()["KEY"]).wait())",
                                 python_literal(path)),
                     choose_key);
}

void refuse_foreign_file(const InputFile& file) {
    // Enough for several rows of a wide table.
    const std::string start = file.start(std::int64_t{1} << 20);
    const std::string name = python_literal(file.path());
    if (is_old_torch(start)) {
        refuse_torch_file(file.path(), std::string_view(start).substr(0, 256));
    }
    if (is_tiff(start)) {
        refuse_with_line(
            "a TIFF image",
            fmt::format("tifffile; lightwell.show(tifffile.TiffFile({}).asarray(0)).wait()", name));
    }
    if (is_nifti(start) || is_nifti(gunzip_start(start, nifti_header_size))) {
        refuse_with_line(
            "a NIfTI image",
            fmt::format("nibabel; v = nibabel.load({}).dataobj; lightwell.show("
                        R"(v[(..., *(n // 2 for n in v.shape[2:]))].T, origin="lower").wait())",
                        name));
    }
    for (const auto& [magic, format] : foreign_formats) {
        if (start.starts_with(magic)) {
            core::fail(ErrorKind::bad_file, "it is {}, not {}", format, readable);
        }
    }
    const std::optional<TextTable> table = find_table(start, std::ssize(start) == file.size());
    if (table || is_named_as_table(file.path())) {
        refuse_with_line(
            "a CSV file",
            fmt::format("pandas; lightwell.show(pandas.{}.to_numpy(float).squeeze()).wait()",
                        table ? read_csv_call(name, *table) : "read_csv(" + name + ")"));
    }
    core::fail(ErrorKind::bad_file, "it is not {}", readable);
}

}  // namespace lightwell::io
