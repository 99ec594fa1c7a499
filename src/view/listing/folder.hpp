#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lightwell/core/file_descriptor.hpp>
#include <lightwell/view/running.hpp>

namespace lightwell::view {

/// The private folder in which a user's views are found: LIGHTWELL_RUNTIME_DIR, or else
/// /tmp/lightwell-UID. XDG_RUNTIME_DIR and TMPDIR would differ between a batch job and a login.
///
/// An entry is a Unix socket, and a record that is written once that listens. The entry is dead
/// when the socket refuses connections, whatever has become of the process's number. Only the
/// machine that made a socket can tell that, so each leaves alone the entries of the others.
///
/// Every failure throws `io`.
class ViewFolder {
public:
    /// Makes it if it is not there.
    [[nodiscard]] static ViewFolder make();
    /// Empty if it is not there.
    [[nodiscard]] static std::optional<ViewFolder> find();

    [[nodiscard]] static std::string new_entry();
    /// Makes the entry's socket, which never blocks.
    [[nodiscard]] FileDescriptor listen(const std::string& entry) const;
    void write_record(const RunningView& view) const;
    void remove(const std::string& entry) const noexcept;

    struct Call {
        FileDescriptor socket;  ///< It never blocks. Empty if the view is dead, or has a queue.
        bool is_dead = false;
    };
    [[nodiscard]] Call call(const std::string& entry) const;

    /// This machine's live entries, in no order. It removes the dead ones.
    [[nodiscard]] std::vector<RunningView> sweep() const;

private:
    ViewFolder(std::string path, FileDescriptor descriptor);

    [[noreturn]] void fail() const;
    /// Through the descriptor, so that it is in the folder that was checked, and is short enough
    /// for a socket.
    [[nodiscard]] std::string path_of(const std::string& name) const;
    [[nodiscard]] std::optional<RunningView> read_record(const std::string& entry) const;

    std::string path_;  ///< For messages.
    FileDescriptor descriptor_;
};

[[nodiscard]] std::string machine_name();

}  // namespace lightwell::view
