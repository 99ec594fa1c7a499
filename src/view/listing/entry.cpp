#include "view/listing/entry.hpp"

#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <vector>

namespace lightwell::view {
namespace {

struct EntrySockets {
    std::mutex mutex;
    std::vector<FileDescriptor*> all;
};

EntrySockets& entry_sockets() {
    static auto* instance = new EntrySockets;
    return *instance;
}

/// A child that outlives a killed parent, as a DataLoader's worker can, would keep them listening.
void close_parents_sockets() {
    for (FileDescriptor* socket : entry_sockets().all) {
        *socket = {};
    }
    entry_sockets().all.clear();
    entry_sockets().mutex.unlock();
}

[[maybe_unused]] const int guards_entries =
    pthread_atfork([] { entry_sockets().mutex.lock(); }, [] { entry_sockets().mutex.unlock(); },
                   close_parents_sockets);

}  // namespace

ViewEntry::ViewEntry(const std::string& name, const std::string& address) {
    process_.start();
    static std::atomic<int> count = 0;
    const int number = ++count;
    if (number == 1) {
        // So that the folder stays small for a user who never asks for the list.
        (void)folder_.sweep();
    }
    try {
        std::unique_lock lock(entry_sockets().mutex);
        entry_sockets().all.push_back(&socket_);
        socket_ = folder_.listen(entry_);
        lock.unlock();
        const bool is_url = address.starts_with("http://");
        folder_.write_record({name, ::getpid(), number, is_url ? "browser" : address,
                              is_url ? address : "", entry_});
    } catch (...) {
        withdraw();
        throw;
    }
}

ViewEntry::~ViewEntry() {
    if (!process_.is_in_child()) {
        withdraw();
    }
}

void ViewEntry::withdraw() noexcept {
    folder_.remove(entry_);
    const std::scoped_lock lock(entry_sockets().mutex);
    std::erase(entry_sockets().all, &socket_);
    socket_ = {};
}

FileDescriptor ViewEntry::accept() const {
    return FileDescriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

}  // namespace lightwell::view
