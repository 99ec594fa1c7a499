#include "io/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "io/npy_descr.hpp"

namespace lightwell::io {
namespace {

/// NumPy needs under 200 bytes for a supported array. The rest is room for padding, and for
/// recognising a structured type with many fields.
constexpr std::int64_t longest_header = std::int64_t{1} << 20;

/// The part of Python's literal syntax that a header's dictionary uses. It never recurses.
class DictionaryParser {
public:
    explicit DictionaryParser(std::string_view text) : text_(text) {}

    StoredArray parse() {
        expect("{");
        while (!accept("}")) {
            parse_entry();
            if (!accept(",")) {
                expect("}");
                break;
            }
        }
        skip_space();
        if (!rest().empty()) {
            expected("the end");
        }
        if (!format_ || !order_ || !shape_) {
            core::fail(ErrorKind::bad_file, "its header is damaged: it has no '{}'",
                       !format_ ? "descr" : (!order_ ? "fortran_order" : "shape"));
        }
        if (format_->is_complex) {
            std::vector<std::int64_t> extents(shape_->begin(), shape_->end());
            extents.insert(order_ == Order::c ? extents.end() : extents.begin(), 2);
            shape_ = Dims(extents);
        }
        return {{format_->dtype, *shape_, *order_, format_->is_complex},
                format_->swapped,
                core::element_count(*shape_) * size_of(format_->dtype)};
    }

private:
    void parse_entry() {
        const std::string_view key = parse_string();
        expect(":");
        if (key == "descr" && !format_) {
            format_ = parse_type();
        } else if (key == "fortran_order" && !order_) {
            order_ = parse_bool() ? Order::fortran : Order::c;
        } else if (key == "shape" && !shape_) {
            shape_ = parse_shape();
        } else {
            core::fail(ErrorKind::bad_file, "its header is damaged: {} is unknown or repeated",
                       core::quote(key));
        }
    }

    /// A string, or a pair of one and the shape that each element has.
    ElementFormat parse_type() {
        const bool is_pair = accept("(");
        if (accept("[") || accept("(") || accept("{")) {
            refuse_records();
        }
        const ElementFormat format = parse_descr(parse_string());
        if (is_pair) {
            expect(",");
            skip_space();
            const Dims each = rest().starts_with('(') ? parse_shape() : Dims(parse_extent());
            if (core::element_count(each) != 1) {
                refuse_records();
            }
            accept(",");
            expect(")");
        }
        return format;
    }

    std::string_view parse_string() {
        accept("u");  // Python 2 marked its Unicode strings.
        if (!accept("'") && !accept("\"")) {
            expected("a string");
        }
        const char delimiter = text_[position_ - 1];
        const std::size_t start = position_;
        // No supported key or type has an escape, or anything but printable ASCII.
        while (!rest().starts_with(delimiter)) {
            if (rest().empty() || rest()[0] < ' ' || rest()[0] > '~' || rest()[0] == '\\') {
                expected("the end of a string");
            }
            ++position_;
        }
        return text_.substr(start, position_++ - start);
    }

    bool parse_bool() {
        const bool value = accept("True");
        if (!value && !accept("False")) {
            expected("True or False");
        }
        return value;
    }

    Dims parse_shape() {
        std::vector<std::int64_t> extents;
        expect("(");
        while (!accept(")")) {
            extents.push_back(parse_extent());
            if (!accept(",")) {
                expect(extents.size() == 1 ? "," : ")");  // "(3)" is not a tuple.
                break;
            }
        }
        return Dims(extents);
    }

    std::int64_t parse_extent() {
        skip_space();
        std::int64_t extent = 0;
        const char* start = rest().data();
        const auto [end, error] = std::from_chars(start, start + rest().size(), extent);
        if (rest().starts_with('-') || error == std::errc::invalid_argument) {
            expected("an extent of 0 or more");
        }
        if (error != std::errc{}) {
            core::fail(ErrorKind::too_large, "its shape is past the limit of 2^40 elements");
        }
        position_ += end - start;
        accept("L");  // Python 2 marked its long integers.
        return extent;
    }

    [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }

    void skip_space() {
        position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    }

    bool accept(std::string_view token) {
        skip_space();
        const bool found = rest().starts_with(token);
        position_ += found ? token.size() : 0;
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            expected(core::quote(token));
        }
    }

    [[noreturn]] void expected(std::string_view what) const {
        core::fail(ErrorKind::bad_file, "its header is damaged: expected {} at character {}", what,
                   position_ + 1);
    }

    std::string_view text_;
    std::size_t position_ = 0;
    std::optional<ElementFormat> format_;
    std::optional<Order> order_;
    std::optional<Dims> shape_;
};

}  // namespace

StoredArray read_npy_header(InputStream& source) {
    std::int64_t remaining = source.size();
    const auto take = [&](std::int64_t count) {
        if (count > remaining) {
            core::fail(ErrorKind::bad_file, "it is truncated: it ends within its header, after {}",
                       core::format_bytes(source.size()));
        }
        if (count > longest_header) {
            core::fail(ErrorKind::too_large, "its header of {} is past the limit of {}",
                       core::format_bytes(count), core::format_bytes(longest_header));
        }
        remaining -= count;
        return source.take(count);
    };

    if (!npy_magic.starts_with(take(std::min<std::int64_t>(remaining, npy_magic.size())))) {
        core::fail(ErrorKind::bad_file, "it is not in NumPy's .npy format");
    }
    const std::uint64_t major = little_endian(take(1));
    const std::uint64_t minor = little_endian(take(1));
    if (major < 1 || major > 3 || minor != 0) {
        core::fail(ErrorKind::bad_file, "its format version is {}.{}, not 1.0, 2.0 or 3.0", major,
                   minor);
    }
    const std::string text = take(little_endian(take(major == 1 ? 2 : 4)));
    const StoredArray header = DictionaryParser(text).parse();
    if (header.data_bytes > remaining) {
        core::fail(ErrorKind::bad_file,
                   "it is truncated: its header claims {} of shape {}, which needs {} bytes, but "
                   "it holds {}",
                   to_string(header.info.dtype), to_string(header.info.shape), header.data_bytes,
                   remaining);
    }
    return header;
}

OpenArray open_npy(std::unique_ptr<InputStream> source) {
    const StoredArray stored = read_npy_header(*source);
    return {stored, std::move(source)};
}

}  // namespace lightwell::io
