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
};

/// The given token, or LIGHTWELL_TOKEN, or a random one. Throws `invalid_argument`.
[[nodiscard]] std::string choose_token(const std::string& given);

/// A whole HTTP response, of one line of text.
[[nodiscard]] std::string refusal(std::string_view status, std::string_view reason);

/// Decides who gets in. It has one page and one WebSocket, and knows no files.
class Site {
public:
    Site(std::string token, Hosts hosts);

    /// A whole HTTP response; empty if the request may have its WebSocket.
    [[nodiscard]] std::optional<std::string> respond(const WebRequest& request, bool is_full) const;

private:
    [[nodiscard]] bool has_token(std::string_view query) const;

    std::string token_;
    Hosts hosts_;
    std::string page_;
};

}  // namespace lightwell::view
