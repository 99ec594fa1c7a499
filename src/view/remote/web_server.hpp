#pragma once

#include <memory>

namespace lightwell::view {

class Audience;
class Listener;
class Site;

/// A thread that speaks HTTP and WebSocket, and carries an audience's messages. Its arguments must
/// outlive it. Destroying it ends every connection.
class WebServer {
public:
    WebServer(const Listener& listener, const Site& site, Audience& audience);
    ~WebServer();
    WebServer(const WebServer&) = delete;
    WebServer& operator=(const WebServer&) = delete;

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace lightwell::view
