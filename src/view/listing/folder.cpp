#include "view/listing/folder.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <sstream>
#include <utility>

#include "core/errors.hpp"

namespace lightwell::view {
namespace {

constexpr std::string_view record_suffix = ".view";
/// The first of a record's fields, each of which ends in a null character.
constexpr std::string_view record_format = "lightwell view 1";
constexpr std::size_t entry_digits = 16;
/// The sticky bit asks the programs that clean /tmp to spare a file, however old it is.
constexpr mode_t entry_mode = S_IRUSR | S_IWUSR | S_ISVTX;

std::string view_folder_path() {
    const char* given = std::getenv("LIGHTWELL_RUNTIME_DIR");
    return given != nullptr && *given != 0 ? given : fmt::format("/tmp/lightwell-{}", ::geteuid());
}

[[noreturn]] void refuse_folder(const std::string& path, const std::string& reason) {
    core::fail(ErrorKind::io,
               "cannot use {} as the folder of views: {}; LIGHTWELL_RUNTIME_DIR can name another",
               core::quote(path), reason);
}

FileDescriptor new_local_socket() {
    return FileDescriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

/// `action` is `bind` or `connect`. Returns whether it has worked.
bool apply_address(int (*action)(int, const sockaddr*, socklen_t), const FileDescriptor& socket,
                   const std::string& path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return socket &&
           action(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

std::string machine_name() {
    std::array<char, 256> name{};
    return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

ViewFolder::ViewFolder(std::string path, FileDescriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

ViewFolder ViewFolder::make() {
    const std::string path = view_folder_path();
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        refuse_folder(path, core::system_reason());
    }
    std::optional<ViewFolder> folder = find();
    if (!folder) {
        refuse_folder(path, core::system_reason(ENOENT));
    }
    return std::move(*folder);
}

std::optional<ViewFolder> ViewFolder::find() {
    std::string path = view_folder_path();
    FileDescriptor descriptor(::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    if (!descriptor && errno == ENOENT) {
        return std::nullopt;
    }
    struct stat status {};
    if (!descriptor || ::fstat(descriptor.get(), &status) != 0) {
        refuse_folder(path, core::system_reason());
    }
    if (!S_ISDIR(status.st_mode)) {
        refuse_folder(path, S_ISLNK(status.st_mode) ? "it is a symbolic link" : "it is no folder");
    }
    if (status.st_uid != ::geteuid()) {
        refuse_folder(path, "it belongs to another user");
    }
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        refuse_folder(path, fmt::format("its mode is {:o}, and only 700 keeps other users out",
                                        status.st_mode & 0777U));
    }
    return ViewFolder(std::move(path), std::move(descriptor));
}

void ViewFolder::fail() const {
    refuse_folder(path_, core::system_reason());
}

std::string ViewFolder::path_of(const std::string& name) const {
    return fmt::format("/proc/self/fd/{}/{}", descriptor_.get(), name);
}

std::string ViewFolder::new_entry() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}@{}", random(), random(), machine_name());
}

FileDescriptor ViewFolder::listen(const std::string& entry) const {
    constexpr int longest_queue = 16;
    const std::string path = path_of(entry);
    FileDescriptor socket = new_local_socket();
    if (!apply_address(::bind, socket, path) || ::chmod(path.c_str(), entry_mode) != 0 ||
        ::listen(socket.get(), longest_queue) != 0) {
        fail();
    }
    return socket;
}

void ViewFolder::write_record(const RunningView& view) const {
    const std::string record =
        fmt::format("{1}{0}{2} {3}{0}{4}{0}{5}{0}{6}{0}", '\0', record_format, view.process,
                    view.number, view.place, view.url, view.name);
    // Writing past that limit would raise a signal that ends the process.
    if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < record.size()) {
        refuse_folder(path_, core::system_reason(EFBIG));
    }
    const FileDescriptor file(::open(path_of(view.entry).append(record_suffix).c_str(),
                                     O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entry_mode));
    if (!file) {
        fail();
    }
    if (const ssize_t count = ::write(file.get(), record.data(), record.size());
        count != std::ssize(record)) {
        refuse_folder(path_, core::system_reason(count < 0 ? errno : ENOSPC));
    }
}

std::optional<RunningView> ViewFolder::read_record(const std::string& entry) const {
    const FileDescriptor file(
        ::open(path_of(entry).append(record_suffix).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 4096> bytes{};
    const ssize_t count = file ? ::read(file.get(), bytes.data(), bytes.size()) : -1;
    std::istringstream fields(std::string(bytes.data(), std::max<ssize_t>(count, 0)));
    RunningView view;
    view.entry = entry;
    std::string format;
    std::getline(fields, format, '\0') >> view.process >> view.number;
    fields.ignore();
    for (std::string* field : {&view.place, &view.url, &view.name}) {
        std::getline(fields, *field, '\0');
    }
    return fields.good() && format == record_format ? std::optional(view) : std::nullopt;
}

void ViewFolder::remove(const std::string& entry) const noexcept {
    core::warn_on_failure([&] {
        // The record goes last, as it is what leads a later sweep to the entry.
        (void)::unlink(path_of(entry).c_str());
        (void)::unlink(path_of(entry).append(record_suffix).c_str());
    });
}

ViewFolder::Call ViewFolder::call(const std::string& entry) const {
    FileDescriptor socket = new_local_socket();
    if (apply_address(::connect, socket, path_of(entry))) {
        return {std::move(socket)};
    }
    const bool is_dead = errno == ECONNREFUSED || errno == ENOENT;
    if (!is_dead && errno != EAGAIN) {
        fail();
    }
    return {FileDescriptor(), is_dead};
}

std::vector<RunningView> ViewFolder::sweep() const {
    const std::string ending = fmt::format("@{}{}", machine_name(), record_suffix);
    std::vector<RunningView> views;
    std::error_code error;
    for (std::filesystem::directory_iterator file(path_of(""), error), end; !error && file != end;
         file.increment(error)) {
        const std::string name = file->path().filename();
        if (name.size() != entry_digits + ending.size() || !name.ends_with(ending)) {
            continue;
        }
        const std::string entry = name.substr(0, name.size() - record_suffix.size());
        if (call(entry).is_dead) {
            remove(entry);
        } else if (std::optional<RunningView> view = read_record(entry)) {
            views.push_back(std::move(*view));
        }
    }
    if (error) {
        refuse_folder(path_, error.message());
    }
    return views;
}

}  // namespace lightwell::view
