#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lightwell/core/error.hpp>
#include <lightwell/share/buffer.hpp>
#include <lightwell/share/descriptor.hpp>
#include <lightwell/share/texture.hpp>

namespace lightwell {

namespace share {
class ExportState;
}

struct PciAddress {
    std::uint32_t segment = 0;
    std::uint32_t bus = 0;
    std::uint32_t device = 0;
    std::uint32_t function = 0;

    friend bool operator==(const PciAddress&, const PciAddress&) = default;
};

/// The device behind an OpenGL context. What is unknown is empty.
struct DeviceInfo {
    std::optional<PciAddress> pci{};
    std::optional<std::uint32_t> vendor_id{};
    std::optional<std::uint32_t> device_id{};
    std::optional<DeviceUuid> uuid{};
    /// Means something only to the same driver.
    std::vector<std::uint8_t> driver_data{};
};

/// The context must be current.
[[nodiscard]] DeviceInfo query_device(const gl::Context& context);

/// Why an object cannot be exported.
enum class ExportFault : std::uint8_t {
    invalid_target,
    invalid_object,  ///< Unknown, empty, incomplete, or of another target.
    invalid_level,
    multisampled_renderbuffer,
    unsupported,  ///< It is valid, but this platform cannot export it so.
};

/// An `Error` of kind `unavailable` for `unsupported`, and else of kind `invalid_argument`.
class ExportError : public Error {
public:
    ExportError(ExportFault fault, const std::string& message)
        : Error(fault == ExportFault::unsupported ? ErrorKind::unavailable
                                                  : ErrorKind::invalid_argument,
                message),
          fault_(fault) {}

    [[nodiscard]] ExportFault fault() const noexcept { return fault_; }

private:
    ExportFault fault_;
};

struct ExportOptions {
    int level = 0;
    /// What the importer will do.
    Access access = Access::write;
    /// Where the object's own memory cannot be exported, exports a copy on the same device, which
    /// only `flush` brings up to date. Otherwise that is `unsupported`.
    bool allow_shadow = false;
    /// This kind, or `unsupported`. By default dma-buf on Mesa's hardware drivers, opaque on
    /// NVIDIA's, and memfd on software OpenGL.
    std::optional<DescriptorKind> kind{};
};

enum class FlushDirection : std::uint8_t {
    /// To the importer for `Access::read`, to OpenGL for `overwrite`. A shadow that the importer
    /// both reads and writes needs to be told.
    by_access,
    to_importer,
    to_gl,  ///< The importer's writes must have finished.
};

struct FlushOptions {
    FlushDirection direction = FlushDirection::by_access;
    /// Returns a fence in place of waiting, where the platform has one.
    bool fence = false;
};

/// An OpenGL object's memory as a file descriptor. Copies name the same export. Use it where its
/// GL context is current; it may be destroyed anywhere, and importers keep the memory alive.
class Export {
public:
    /// `gl_target` is GL_ARRAY_BUFFER for any buffer, GL_RENDERBUFFER, a texture's target or a
    /// cube's face. An importer that reads sees the contents as they are now. Throws `ExportError`.
    [[nodiscard]] static Export of(const gl::Context& context, std::uint32_t gl_target,
                                   std::uint32_t gl_name, const ExportOptions& options = {});
    /// One that `Buffer::create` made is exported in place, and has lasting memory from then on.
    [[nodiscard]] static Export of(const Buffer& buffer, const ExportOptions& options = {});
    [[nodiscard]] static Export of(const Texture& texture, const ExportOptions& options = {});

    /// A new close-on-exec descriptor each time.
    [[nodiscard]] FileDescriptor descriptor() const;
    [[nodiscard]] const MemoryLayout& layout() const;
    /// Means something only to the same driver.
    [[nodiscard]] std::span<const std::uint8_t> driver_data() const;
    [[nodiscard]] bool is_shadow() const;

    /// Hands the object to the importer or back to OpenGL, bringing a shadow up to date. The
    /// importer may use the memory once the fence has passed; without one, flush waits, counted.
    /// Throws `object_changed` or `object_deleted` if the exported storage is gone.
    Fence flush(const FlushOptions& options = {}) const;
    /// The same for several exports of one context, with one wait or fence.
    static Fence flush(std::span<const Export> exports, const FlushOptions& options = {});

private:
    explicit Export(std::shared_ptr<share::ExportState> state) : state_(std::move(state)) {}
    [[nodiscard]] share::ExportState& state() const;

    std::shared_ptr<share::ExportState> state_;
};

}  // namespace lightwell
