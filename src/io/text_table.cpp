#include "io/text_table.hpp"

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

namespace lightwell::io {
namespace {

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text, std::string_view padding) {
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Splits at each of `separators` that is outside quotes. "\r\n" counts once.
Cells split_unquoted(std::string_view text, std::string_view separators) {
    Cells parts;
    std::size_t start = 0;
    bool is_quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        is_quoted = is_quoted != (text[at] == '"');
        if (!is_quoted && separators.find(text[at]) != std::string_view::npos) {
            parts.push_back(text.substr(start, at - start));
            at += text.substr(at).starts_with("\r\n") ? 1 : 0;
            start = at + 1;
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

Cells cells_of(std::string_view line, char separator) {
    Cells cells = split_unquoted(line, {&separator, 1});
    for (std::string_view& cell : cells) {
        cell = trimmed(cell, " \"");
    }
    if (separator == ' ') {
        std::erase(cells, "");
    }
    return cells;
}

/// With a decimal point or a decimal comma.
bool is_number(std::string_view cell) {
    std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error != std::errc::invalid_argument && end == text.data() + text.size();
}

/// Whether `row` has a number somewhere that `model` has one.
bool is_row_like(const Cells& row, const Cells& model) {
    for (std::size_t column = 0; row.size() == model.size() && column < row.size(); ++column) {
        if (is_number(row[column]) && is_number(model[column])) {
            return true;
        }
    }
    return false;
}

/// Above an index, pandas leaves the corner empty. It numbers the columns that have no names.
bool is_numbered_heading(const Cells& row) {
    for (std::size_t column = 1; column < row.size(); ++column) {
        if (row[column] != std::to_string(column - 1)) {
            return false;
        }
    }
    return row.size() > 1 && row[0].empty();
}

/// The last row is the model, as anything may stand above the first.
std::optional<TextTable> table_with(char separator, const Cells& lines) {
    const Cells model = cells_of(lines.back(), separator);
    const bool has_only_numbers = std::ranges::all_of(model, is_number);
    // Spaces part words too, and one column has no separator to know it by.
    if (separator == ' ' ? !has_only_numbers : model.size() < 2) {
        return {};
    }
    TextTable table{.separator = separator};
    std::size_t rows = 0;
    bool has_index = false;
    std::vector<bool> has_number(model.size());
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Cells row = cells_of(lines[index], separator);
        if (is_row_like(row, model) && (rows > 0 || !is_numbered_heading(row))) {
            table.heading_lines = rows++ == 0 ? index : table.heading_lines;
            for (std::size_t column = 0; column < row.size(); ++column) {
                if (is_number(row[column])) {
                    has_number[column] = true;
                    table.has_decimal_commas |= row[column].find(',') != std::string_view::npos;
                }
            }
        } else if (rows == 0 && row.size() == model.size()) {
            has_index = row[0].empty() && !row.back().empty();
        }
    }
    for (std::size_t column = 0; column < model.size(); ++column) {
        if (!has_number[column] || (column == 0 && has_index)) {
            table.label_columns.push_back(column);
        }
    }
    // Commas within cells that commas also part are there to group thousands.
    table.has_decimal_commas &= separator != ',';
    const bool is_mostly_rows = 2 * rows > lines.size() - table.heading_lines;
    return is_mostly_rows && (rows > 1 || (has_only_numbers && lines.size() <= 2))
               ? std::optional(table)
               : std::nullopt;
}

}  // namespace

std::optional<TextTable> find_table(std::string_view start, bool is_whole) {
    if (start.find('\0') != std::string_view::npos) {
        return {};
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    start.remove_prefix(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    Cells lines = split_unquoted(start, "\r\n");
    if (!is_whole) {
        lines.pop_back();
    }
    while (!lines.empty() && trimmed(lines.back(), " \t,;").empty()) {
        lines.pop_back();
    }
    if (lines.empty()) {
        return {};
    }
    for (const char separator : {'\t', ';', ',', ' '}) {
        if (std::optional<TextTable> table = table_with(separator, lines)) {
            table->is_ascii = std::ranges::none_of(start, [](char each) { return each & 0x80; });
            return table;
        }
    }
    return {};
}

}  // namespace lightwell::io
