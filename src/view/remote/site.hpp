#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "view/remote/hosts.hpp"

namespace lightwell::view {

/// What matters of an HTTP request.
struct WebRequest {
    std::string_view method;
    std::string_view target;
    std::string_view host;
    std::optional<std::string_view> origin;
    bool wants_socket = false;

    /// The value of the first `key=` in the target's query, as it is written.
    [[nodiscard]] std::optional<std::string_view> parameter(std::string_view key) const;
};

/// 128 random bits, in hexadecimal.
[[nodiscard]] std::string random_word();

/// The given token, or LIGHTWELL_TOKEN; empty if there is neither. Throws `invalid_argument`.
[[nodiscard]] std::string choose_token(const std::string& given);

/// A whole HTTP response, of one line of text.
[[nodiscard]] std::string refusal(std::string_view status, std::string_view reason);

/// Decides who gets in. It has one page and its WebSockets, and knows no files.
class Site {
public:
    Site(std::string token, Hosts hosts);

    /// A whole HTTP response; empty if the request may have its WebSocket. `clients` are those of
    /// the view that it asks for, if that is open.
    [[nodiscard]] std::optional<std::string> respond(const WebRequest& request,
                                                     std::optional<int> clients) const;

private:
    std::string token_;
    Hosts hosts_;
    std::string page_;
};

}  // namespace lightwell::view
