#pragma once

#include <memory>
#include <span>
#include <vector>

#include "share/export/exported_object.hpp"

namespace lightwell::share {

/// Where an export's memory comes from. The context is current in every call.
class ExportedMemory {
public:
    ExportedMemory() = default;
    virtual ~ExportedMemory() = default;
    ExportedMemory(const ExportedMemory&) = delete;
    ExportedMemory& operator=(const ExportedMemory&) = delete;

    /// The GL buffer that addresses the exported memory, if there is one.
    [[nodiscard]] virtual GLuint gl_buffer() const { return 0; }
    /// False if the object has other memory by now, though it looks the same.
    [[nodiscard]] virtual bool is_intact() const { return true; }

    /// Queue what must happen before the importer, or OpenGL, uses the object.
    virtual void update_importer() {}
    virtual void update_gl() {}

    FileDescriptor descriptor;
    MemoryLayout layout;
    std::vector<std::uint8_t> driver_data;
    bool is_shadow = false;
};

// Each throws `Refused` if it cannot export the object.

/// The memory of a buffer that Lightwell created.
[[nodiscard]] std::unique_ptr<ExportedMemory> export_in_place(gl::ContextState& context,
                                                              const ExportedObject& object,
                                                              const ExportOptions& options);

[[nodiscard]] std::unique_ptr<ExportedMemory> export_shadow(gl::ContextState& context,
                                                            const ExportedObject& object,
                                                            const ExportOptions& options);

[[nodiscard]] std::unique_ptr<ExportedMemory> export_from_mesa(gl::ContextState& context,
                                                               const ExportedObject& object,
                                                               const ExportOptions& options);

/// Has Mesa flush sources that it exported. Returns a sync_file, if asked and the driver has them.
[[nodiscard]] FileDescriptor flush_in_mesa(std::span<ExportedMemory* const> sources,
                                           bool wants_fence);

}  // namespace lightwell::share
