#include "view/remote/hosts.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "core/errors.hpp"

namespace lightwell::view {
namespace {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

/// In lower case, and without the port.
std::string name_in(std::string_view host) {
    const std::size_t colon = host.find_last_not_of("0123456789");
    const bool has_port = colon != std::string_view::npos && host[colon] == ':';
    return lower_case(has_port ? host.substr(0, colon) : host);
}

bool is_ipv6_address(const std::string& name) {
    in6_addr address{};
    return name.starts_with('[') && name.ends_with(']') &&
           inet_pton(AF_INET6, name.substr(1, name.size() - 2).c_str(), &address) == 1;
}

void append_names(std::vector<std::string>& names, std::string_view list, std::string_view source) {
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find_first_of(", \t\r\n"));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
        std::string name = lower_case(item);
        if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") !=
                std::string::npos &&
            !is_ipv6_address(name)) {
            core::fail(ErrorKind::invalid_argument,
                       "{} takes names such as hub.example.org, in ASCII and with no scheme, port, "
                       "path or wildcard, not {}",
                       source, core::quote(item));
        }
        if (!name.empty()) {
            names.push_back(std::move(name));
        }
    }
}

}  // namespace

std::vector<std::string> choose_proxy_names(const std::vector<std::string>& given) {
    std::vector<std::string> names;
    for (const std::string& list : given) {
        append_names(names, list, "allowed_hosts");
    }
    if (const char* list = std::getenv("LIGHTWELL_ALLOWED_HOSTS")) {
        append_names(names, list, "LIGHTWELL_ALLOWED_HOSTS");
    }
    return names;
}

Hosts::Hosts(std::vector<std::string> names, std::vector<std::string> proxy_names)
    : names_(std::move(names)), proxy_names_(std::move(proxy_names)) {
    std::transform(names_.begin(), names_.end(), names_.begin(), lower_case);
}

bool Hosts::is_own(std::string_view host) const {
    const std::string name = name_in(host);
    if (std::array<unsigned char, 4> address{};
        inet_pton(AF_INET, name.c_str(), address.data()) == 1) {
        return address[0] == 127 || !names_.empty();
    }
    if (is_ipv6_address(name)) {
        return name == "[::1]" || !names_.empty();
    }
    return name == "localhost" || std::find(names_.begin(), names_.end(), name) != names_.end();
}

bool Hosts::is_proxy(std::string_view host) const {
    return std::find(proxy_names_.begin(), proxy_names_.end(), name_in(host)) != proxy_names_.end();
}

bool Hosts::is_own_page(std::string_view origin, std::string_view host) const {
    const std::string page = lower_case(origin);
    if (!page.starts_with("http://") && !page.starts_with("https://")) {
        return false;
    }
    const std::string its_host = page.substr(page.find('/') + 2);
    // Some proxies put our address in Host, and leave Origin as it was.
    return its_host == lower_case(host) || is_proxy(its_host);
}

}  // namespace lightwell::view
