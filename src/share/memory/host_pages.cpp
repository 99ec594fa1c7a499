#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>

#include "core/counting.hpp"
#include "kernel/portable.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/refused.hpp"
#include "share/memory/system.hpp"

namespace lightwell::share {
namespace {

class HostPages final : public Exportable {
public:
    explicit HostPages(std::int64_t bytes)
        : size_(kernel::ceil_div(bytes, page_size()) * page_size()), pages_(size_) {
        core::count_allocation();
    }

    [[nodiscard]] std::byte* data() const override { return pages_.data(); }
    [[nodiscard]] std::int64_t size() const override { return size_; }
    [[nodiscard]] DescriptorKind kind() const override { return DescriptorKind::memfd; }

    FileDescriptor descriptor(DescriptorKind kind) override {
        if (kind != DescriptorKind::memfd) {
            throw Refused(fmt::format("host memory has no {} descriptor", to_string(kind)),
                          "ask for a memfd");
        }
        const std::scoped_lock lock(mutex_);
        if (!file_) {
            file_ = move_into_file();
        }
        return duplicate(file_.get());
    }

private:
    FileDescriptor move_into_file() {
        FileDescriptor file(memfd_create("lightwell", MFD_CLOEXEC | MFD_ALLOW_SEALING));
        if (!file) {
            fail_system("make a memfd");
        }
        for (std::int64_t done = 0; done < size_;) {
            const ssize_t written = write(file.get(), data() + done, size_ - done);
            if (written < 0 && errno != EINTR) {
                fail_system("fill a memfd");
            }
            done += std::max<ssize_t>(written, 0);
        }
        // An importer that cut the file short would make every other one crash.
        if (fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0 ||
            !pages_.show(file.get(), size_)) {
            fail_system("share a memfd");
        }
        return file;
    }

    std::int64_t size_;
    Pages pages_;
    std::mutex mutex_;
    FileDescriptor file_;
};

}  // namespace

std::shared_ptr<Exportable> allocate_host_pages(std::int64_t bytes) {
    return std::make_shared<HostPages>(bytes);
}

}  // namespace lightwell::share
