#pragma once

#include <string>

#include "core/fork_watch.hpp"
#include "view/listing/folder.hpp"

namespace lightwell::view {

/// Keeps a view in the folder of views for as long as it lives. A forked child neither removes it
/// nor keeps it alive.
class ViewEntry {
public:
    /// `address` is a URL, or else the view's place. Throws `io`.
    ViewEntry(const std::string& name, const std::string& address);
    ~ViewEntry();
    ViewEntry(const ViewEntry&) = delete;
    ViewEntry& operator=(const ViewEntry&) = delete;

    /// A socket that blocks. Empty if nobody waits, or in a forked child.
    [[nodiscard]] FileDescriptor accept() const;

private:
    void withdraw() noexcept;

    core::ForkWatch process_;
    ViewFolder folder_ = ViewFolder::make();
    std::string entry_ = ViewFolder::new_entry();
    FileDescriptor socket_;
};

}  // namespace lightwell::view
