#include "view/remote/site.hpp"

#include <sys/random.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "core/errors.hpp"
#include "view/remote/page.hpp"
#include "view/remote/protocol.hpp"

namespace lightwell::view {
namespace {

/// Takes the same time wherever the first difference is.
bool is_secret(std::string_view guess, std::string_view secret) {
    volatile unsigned difference = guess.size() != secret.size() ? 1 : 0;
    for (std::size_t index = 0; index < std::min(guess.size(), secret.size()); ++index) {
        difference = difference | static_cast<unsigned char>(guess[index] ^ secret[index]);
    }
    return difference == 0;
}

std::string response(std::string_view status, std::string_view type, std::string_view policy,
                     std::string_view body) {
    return fmt::format(
        "HTTP/1.1 {}\r\n"
        "Content-Type: {}; charset=utf-8\r\n"
        "Content-Length: {}\r\n"
        "Content-Security-Policy: default-src 'none'; base-uri 'none'; form-action 'none'{}\r\n"
        "Referrer-Policy: no-referrer\r\n"
        "X-Content-Type-Options: nosniff\r\n"
        "Cache-Control: no-store\r\n"
        "Connection: close\r\n\r\n{}",
        status, type, body.size(), policy, body);
}

}  // namespace

std::string random_word() {
    std::array<std::uint64_t, 2> bits{};
    if (::getrandom(bits.data(), sizeof bits, 0) != sizeof bits) {
        core::fail(ErrorKind::unavailable, "cannot make a random token: {}", core::system_reason());
    }
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

std::string choose_token(const std::string& given) {
    const char* variable = std::getenv("LIGHTWELL_TOKEN");
    std::string token = given.empty() && variable != nullptr ? variable : given;
    if (token.empty()) {
        return token;
    }
    const auto is_allowed = [](unsigned char letter) {
        return (letter < 0x80 && std::isalnum(letter) != 0) || letter == '-' || letter == '_';
    };
    if (token.size() < 16 || token.size() > 128 ||
        !std::all_of(token.begin(), token.end(), is_allowed)) {
        core::fail(ErrorKind::invalid_argument, "{} must be 16 to 128 letters, digits, '-' or '_'",
                   given.empty() ? "LIGHTWELL_TOKEN" : "a token");
    }
    return token;
}

std::string refusal(std::string_view status, std::string_view reason) {
    return response(status, "text/plain", "", fmt::format("{}\n", reason));
}

Site::Site(std::string token, Hosts hosts) : token_(std::move(token)), hosts_(std::move(hosts)) {
    const std::string nonce = random_word();
    page_ =
        response("200 OK", "text/html",
                 fmt::format("; script-src 'nonce-{}'; connect-src 'self'; img-src data:", nonce),
                 page_html(nonce));
}

std::optional<std::string_view> WebRequest::parameter(std::string_view key) const {
    std::string_view query = target.substr(std::min(target.find('?'), target.size()));
    while (!query.empty()) {
        query.remove_prefix(1);
        const std::string_view item = query.substr(0, query.find('&'));
        if (item.starts_with(key) && item.substr(key.size()).starts_with('=')) {
            return item.substr(key.size() + 1);
        }
        query.remove_prefix(item.size());
    }
    return std::nullopt;
}

std::optional<std::string> Site::respond(const WebRequest& request,
                                         std::optional<int> clients) const {
    const std::string_view path = request.target.substr(0, request.target.find('?'));
    const bool is_proxied = hosts_.is_proxy(request.host);
    if (!is_proxied && !hosts_.is_own(request.host)) {
        return refusal("403 Forbidden",
                       "The server does not answer to this host name. Use the address that the "
                       "program printed, or localhost through a forwarded port. Behind a proxy, "
                       "give the name in the option allowed_hosts or in LIGHTWELL_ALLOWED_HOSTS.");
    }
    if (request.origin && !hosts_.is_own_page(*request.origin, request.host)) {
        return refusal("403 Forbidden", "Another site's page may not use this server.");
    }
    if (!is_secret(request.parameter("token").value_or(""), token_)) {
        return refusal("403 Forbidden",
                       "The token is missing or wrong. Open the whole address that the program "
                       "printed; it changes with each run.");
    }
    if (request.method != "GET") {
        return refusal("400 Bad Request", "The server answers only GET.");
    }
    // A proxy may leave its prefix on the path.
    if (path != "/" && !(is_proxied && path.ends_with('/'))) {
        return refusal("404 Not Found", "The server has only one page.");
    }
    if (!clients) {
        return refusal("404 Not Found", "The view has closed.");
    }
    if (std::cmp_greater_equal(*clients, protocol::most_clients)) {
        return refusal(
            "503 Service Unavailable",
            fmt::format("The server has its limit of {} clients.", protocol::most_clients));
    }
    return request.wants_socket ? std::nullopt : std::optional(page_);
}

}  // namespace lightwell::view
