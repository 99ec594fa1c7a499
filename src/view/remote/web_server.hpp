#pragma once

#include <memory>

namespace lightwell::view {

class Listener;
class Site;
class Tabs;

/// A thread that speaks HTTP and WebSocket, and carries the messages of each tab's audience. Its
/// arguments must outlive it. Destroying it ends every connection.
class WebServer {
public:
    WebServer(const Listener& listener, const Site& site, const Tabs& tabs);
    ~WebServer();
    WebServer(const WebServer&) = delete;
    WebServer& operator=(const WebServer&) = delete;

    /// Has it tell the pages of a change to the tabs, and end the connections to those that are
    /// gone. It does not wait.
    void follow_tabs() noexcept;

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace lightwell::view
