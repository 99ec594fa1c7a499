#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lightwell::view {

/// The given names and those of LIGHTWELL_ALLOWED_HOSTS, one an item. Throws `invalid_argument`.
[[nodiscard]] std::vector<std::string> choose_proxy_names(const std::vector<std::string>& given);

/// What a server may be called. A request for any other name means that another site has pointed
/// its own at this machine. Any port will do, as `ssh -L` or a proxy may have changed it.
class Hosts {
public:
    /// `names` are what the machine may be called besides localhost. With none, it is reached only
    /// over loopback; with some, also by any address. `proxy_names` are of proxies in front of it.
    Hosts(std::vector<std::string> names, std::vector<std::string> proxy_names);

    /// These take the values of a request's Host and Origin.
    [[nodiscard]] bool is_own(std::string_view host) const;
    [[nodiscard]] bool is_proxy(std::string_view host) const;
    [[nodiscard]] bool is_own_page(std::string_view origin, std::string_view host) const;

private:
    std::vector<std::string> names_;
    std::vector<std::string> proxy_names_;
};

}  // namespace lightwell::view
