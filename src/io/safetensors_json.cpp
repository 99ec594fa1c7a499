#include "io/safetensors_json.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/errors.hpp"

namespace lightwell::io {
namespace {

/// Takes the parser's events, as a tree of the whole header could be many times the header's size.
/// Each event goes on, or throws.
class EntryCollector final : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit EntryCollector(SafetensorsHeader& header) : header_(header) {}

    bool start_object(std::size_t /*size*/) override {
        if (depth_ > among_tensors) {
            pass_over();
        }
        return descend();
    }

    bool start_array(std::size_t /*size*/) override {
        if (depth_ != among_fields || (field_ != shape && field_ != data_offsets)) {
            pass_over();
        }
        return descend();
    }

    bool key(std::string& name) override {
        if (depth_ == among_tensors) {
            start_tensor(name);
        } else if (depth_ == among_fields && entry_ != nullptr) {
            field_ = static_cast<Field>(std::ranges::find(field_names, name) - field_names.begin());
            if (field_ != other && std::exchange(is_given_.at(field_), true)) {
                damaged("has its '{}' twice", name);
            }
        }
        return true;
    }

    bool string(std::string& value) override {
        if (depth_ != among_fields || field_ != dtype) {
            return pass_over();
        }
        entry_->dtype = std::move(value);
        return true;
    }

    bool number_unsigned(std::uint64_t value) override {
        if (depth_ != among_numbers || field_ == other ||
            value > std::numeric_limits<std::int64_t>::max()) {
            return pass_over();
        }
        auto& numbers = field_ == shape ? entry_->shape : offsets_;
        if (numbers.size() == most_numbers) {
            damaged("has over {} numbers in its '{}'", most_numbers, field_names.at(field_));
        }
        numbers.push_back(static_cast<std::int64_t>(value));
        return true;
    }

    bool end_object() override {
        if (--depth_ == among_tensors && entry_ != nullptr) {
            finish_tensor();
        }
        return true;
    }

    bool end_array() override {
        --depth_;
        return true;
    }

    bool null() override { return pass_over(); }
    bool boolean(bool /*value*/) override { return pass_over(); }
    bool number_integer(std::int64_t /*negative*/) override { return pass_over(); }
    bool number_float(double /*value*/, const std::string& /*text*/) override {
        return pass_over();
    }
    bool binary(binary_t& /*value*/) override { return pass_over(); }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        core::fail(ErrorKind::bad_file, "its header is damaged: it is not valid JSON at byte {}",
                   position);
    }

private:
    enum Field : std::uint8_t { dtype, shape, data_offsets, other };
    static constexpr std::array<std::string_view, 3> field_names{"dtype", "shape", "data_offsets"};
    static constexpr int among_tensors = 1;
    static constexpr int among_fields = 2;
    static constexpr int among_numbers = 3;
    /// Only metadata and unknown fields can go past `among_numbers`.
    static constexpr int deepest = 128;
    /// As many axes as NumPy allows.
    static constexpr std::size_t most_numbers = 64;

    void start_tensor(const std::string& name) {
        entry_ = nullptr;
        field_ = other;
        if (name == "__metadata__") {
            return;
        }
        header_.keys.push_back(name);
        const auto [place, is_new] = header_.entries.try_emplace(name);
        if (!is_new) {
            damaged("is there twice");
        }
        entry_ = &place->second;
        is_given_ = {};
        offsets_.clear();
    }

    void finish_tensor() {
        for (const Field field : {dtype, shape, data_offsets}) {
            if (!is_given_.at(field)) {
                damaged("has no '{}'", field_names.at(field));
            }
        }
        if (offsets_.size() != 2 || offsets_[0] > offsets_[1]) {
            damaged("has 'data_offsets' that are not a start and an end");
        }
        entry_->begin = offsets_[0];
        entry_->end = offsets_[1];
    }

    bool descend() {
        if (++depth_ > deepest) {
            core::fail(ErrorKind::too_large, "its header is nested past the limit of {} levels",
                       deepest);
        }
        return true;
    }

    /// For a value of no use, which may stand in the metadata or in an unknown field.
    bool pass_over() const {
        if (depth_ < among_tensors) {
            core::fail(ErrorKind::bad_file, "its header is damaged: it is not a JSON object");
        }
        if (depth_ == among_tensors && entry_ != nullptr) {
            damaged("is not a JSON object");
        }
        if (field_ != other) {
            damaged("has a '{}' that is not {}", field_names.at(field_),
                    field_ == dtype ? "a string" : "a list of whole numbers from 0 to 2^63 - 1");
        }
        return true;
    }

    template <class... Args>
    [[noreturn]] void damaged(fmt::format_string<Args...> fault, Args&&... args) const {
        core::fail(ErrorKind::bad_file, "its header is damaged: the tensor {} {}",
                   core::quote(header_.keys.back()),
                   fmt::format(fault, std::forward<Args>(args)...));
    }

    SafetensorsHeader& header_;
    int depth_ = 0;
    TensorEntry* entry_ = nullptr;  ///< Null in the metadata.
    Field field_ = other;
    std::array<bool, field_names.size()> is_given_{};
    std::vector<std::int64_t> offsets_;
};

}  // namespace

SafetensorsHeader parse_safetensors_json(std::string_view text) {
    SafetensorsHeader header;
    EntryCollector collector(header);
    nlohmann::json::sax_parse(text, &collector);
    return header;
}

}  // namespace lightwell::io
