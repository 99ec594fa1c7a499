#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
    /// `names` are what the machine may be called besides localhost. With none, it is reached only
    /// over loopback; with some, also by any address.
    Site(std::string token, std::vector<std::string> names);

    /// A whole HTTP response; empty if the request may have its WebSocket.
    [[nodiscard]] std::optional<std::string> respond(const WebRequest& request, bool is_full) const;

private:
    [[nodiscard]] bool is_own_host(std::string_view host) const;
    [[nodiscard]] bool has_token(std::string_view query) const;

    std::string token_;
    std::vector<std::string> names_;
    std::string page_;
};

}  // namespace lightwell::view
