#include <lightwell/share/export.hpp>

#include <algorithm>

#include "core/trace.hpp"
#include "gl/guards.hpp"
#include "share/export/exported_memory.hpp"
#include "share/export/gl_sync.hpp"
#include "share/export/platform.hpp"
#include "share/memory/exportable.hpp"
#include "share/object/handles.hpp"
#include "share/object/shared_object.hpp"

namespace lightwell {
namespace share {
namespace {

std::unique_ptr<ExportedMemory> find_source(gl::ContextState& context, const ExportedObject& object,
                                            const ExportOptions& options) try {
    const gl::ErrorScope errors;
    switch (platform_of(context)) {
        case Platform::mesa_hardware: return export_from_mesa(context, object, options);
        case Platform::other:
            throw Refused(fmt::format("{} has no way to export", context.facts().renderer),
                          "use NVIDIA's driver or Mesa");
        default: break;
    }
    try {
        return export_in_place(context, object, options);
    } catch (const Refused&) {
        if (!options.allow_shadow) {
            throw;
        }
    }
    return export_shadow(context, object, options);
} catch (const Refused& refused) {
    refuse_export(ExportFault::unsupported, object, "{}; {}", refused.what(), refused.remedy());
}

void require_unmapped(gl::ContextState& context, const ExportedObject& object) {
    if (is_mapped_in(context, object.identity())) {
        broken(Rule::gl_use_while_mapped, object.label());
    }
}

}  // namespace

class ExportState final : public gl::ContextResource {
public:
    ExportState(gl::ContextState& context, const ExportedObject& object,
                const ExportOptions& options)
        : context_(context),
          object_(object),
          access_(options.access),
          source_(find_source(context, object, options)),
          semaphores_(std::in_place, context) {
        layout = source_->layout;
        driver_data = source_->driver_data;
        is_shadow = source_->is_shadow;
        if (layout.kind != DescriptorKind::memfd) {
            layout.device_uuid = context.facts().uuid;
        }
    }

    [[nodiscard]] gl::ContextState& context() const { return context_; }

    [[nodiscard]] ExportedMemory& source() const {
        if (context_.is_closed() || source_ == nullptr) {
            broken(Rule::object_closed, "the export of " + object_.label());
        }
        return *source_;
    }

    /// Throws unless it can be flushed that way now.
    void verify(FlushDirection direction) const {
        if (!context_.is_current()) {
            not_current(context_, "the export of " + object_.label());
        }
        context_.enter();
        require_unmapped(context_, object_);
        verify_storage();
        const auto refuse = [&](const char* why) {
            core::fail(ErrorKind::invalid_argument, "cannot flush the export of {}: {}",
                       object_.label(), why);
        };
        if (direction > FlushDirection::to_gl) {
            refuse("that is not a direction");
        }
        if (direction == FlushDirection::by_access && access_ == Access::write && is_shadow) {
            refuse("both sides write its shadow, so say in which direction");
        }
        if (direction == FlushDirection::to_gl && access_ == Access::read) {
            refuse("the importer may only read it, so nothing goes back to OpenGL");
        }
    }

    void update(FlushDirection direction) const {
        const bool by_access = direction == FlushDirection::by_access;
        if (by_access ? access_ == Access::read : direction == FlushDirection::to_importer) {
            source().update_importer();
        } else {
            source().update_gl();
        }
    }

    /// Stands for OpenGL's work so far on the sources, or waits for it.
    [[nodiscard]] Fence finish(std::span<ExportedMemory* const> sources, bool wants_fence) {
        const Platform platform = platform_of(context_);
        if (platform == Platform::mesa_hardware) {
            if (FileDescriptor file = flush_in_mesa(sources, wants_fence)) {
                return {FenceKind::sync_file, std::move(file)};
            }
        } else if (platform == Platform::nvidia && wants_fence) {
            std::vector<GLuint> buffers(sources.size());
            std::ranges::transform(sources, buffers.begin(), &ExportedMemory::gl_buffer);
            try {
                return {FenceKind::opaque_semaphore, semaphores_->signal(buffers)};
            } catch (const Refused&) {  // NOLINT(bugprone-empty-catch): then there is no fence.
            }
        }
        GlFence(context_).wait();
        return {};
    }

    void require_idle() const override {}

    void evict() noexcept override {
        semaphores_.reset();
        source_ = nullptr;
    }

    // Copies of the source's, which goes when the context closes.
    MemoryLayout layout;
    std::vector<std::uint8_t> driver_data;
    bool is_shadow = false;

private:
    void verify_storage() const {
        const bool intact = source().is_intact();
        bool same = false;
        try {
            same = examine(object_.target(), object_.name, layout.level) == object_;
        } catch (const ExportError& error) {
            throw RuleError(Rule::object_deleted,
                            fmt::format("the exported storage is gone: {} [{}]", error.what(),
                                        to_string(Rule::object_deleted)));
        }
        if (!intact || !same) {
            throw RuleError(Rule::object_changed,
                            fmt::format("{} has changed since its export; export it again [{}]",
                                        object_.label(), to_string(Rule::object_changed)));
        }
    }

    gl::ContextState& context_;
    ExportedObject object_;
    Access access_;
    std::unique_ptr<ExportedMemory> source_;
    std::optional<GlSemaphores> semaphores_;
};

}  // namespace share

Export Export::of(const gl::Context& context, std::uint32_t gl_target, std::uint32_t gl_name,
                  const ExportOptions& options) {
    const core::TraceRange range("export");
    gl::ContextState& current = share::current_state(context, "an export");
    const gl::Turn turn = current.take_turn();
    if (options.access > Access::overwrite) {
        core::fail(ErrorKind::invalid_argument, "{} is not an Access",
                   static_cast<int>(options.access));
    }
    if (options.kind) {
        (void)to_string(*options.kind);
    }
    const share::ExportedObject object = share::examine(gl_target, gl_name, options.level);
    share::require_unmapped(current, object);
    Export result(current.admit(std::make_unique<share::ExportState>(current, object, options)));
    // Even for a writer: a flush before its first write must not fill the object with zeros.
    result.flush({.direction = FlushDirection::to_importer});
    return result;
}

namespace {

Export export_shared(const Shared& shared, std::uint32_t target, const ExportOptions& options) {
    share::Handles::object(shared)->enter();
    return Export::of(gl::Context::current(), target, shared.gl_name(), options);
}

}  // namespace

Export Export::of(const Buffer& buffer, const ExportOptions& options) {
    return export_shared(buffer, GL_ARRAY_BUFFER, options);
}

Export Export::of(const Texture& texture, const ExportOptions& options) {
    return export_shared(texture, static_cast<std::uint32_t>(texture.spec().kind), options);
}

share::ExportState& Export::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from export");
    }
    return *state_;
}

FileDescriptor Export::descriptor() const {
    return share::duplicate(state().source().descriptor.get());
}

const MemoryLayout& Export::layout() const {
    return state().layout;
}

std::span<const std::uint8_t> Export::driver_data() const {
    return state().driver_data;
}

bool Export::is_shadow() const {
    return state().is_shadow;
}

Fence Export::flush(const FlushOptions& options) const {
    return flush({this, 1}, options);
}

Fence Export::flush(std::span<const Export> exports, const FlushOptions& options) {
    const core::TraceRange range("flush exports");
    if (exports.empty()) {
        return {};
    }
    const gl::Turn turn = exports.front().state().context().take_turn();
    std::vector<share::ExportedMemory*> sources;
    sources.reserve(exports.size());
    for (const Export& each : exports) {
        each.state().verify(options.direction);
        sources.push_back(&each.state().source());
    }
    for (const Export& each : exports) {
        each.state().update(options.direction);
    }
    return exports.front().state().finish(sources, options.fence);
}

}  // namespace lightwell
