// Shares an image by any route that a buffer can take.

#include <set>

#include "core/errors.hpp"
#include "share/object/buffer_routes.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/route/image_back_ends.hpp"
#include "share/route/rules.hpp"
#include "share/transfer/pixel_copier.hpp"

namespace lightwell::share {
namespace {

class PixelBuffer final : public Attachment {
public:
    /// `choice` counts among the buffer's candidates.
    PixelBuffer(const ImageStorage& image, const core::Queue& queue, std::size_t choice)
        : image_(image), copier_(image), storage_(image.context()), choice_(choice) {
        const Box first_layer{.width = image.spec().width, .height = image.spec().height};
        reserve(queue, copier_.layout_of({.access = Access::overwrite, .box = first_layer}).bytes);
    }

    Gate* gate() override { return buffer_ != nullptr ? buffer_->gate() : nullptr; }

    void leave_gl(const core::Queue& queue, const Request& request) override {
        try {
            reserve(queue, in_bytes(request).bytes);
        } catch (const Refused& refused) {
            core::fail(ErrorKind::unavailable, "cannot share a larger pixel buffer: {}",
                       refused.what());
        }
        if (request.every_part) {
            located_.clear();
            for (int level = 0; level < image_.spec().levels; ++level) {
                copier_.pack(whole(level), storage_.name(), start_of(level));
            }
        } else if (request.access != Access::overwrite) {
            copier_.pack(request, storage_.name());
        }
        buffer_->leave_gl(queue, in_bytes(request));
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        const PixelCopier::Layout layout = copier_.layout_of(request);
        Location at = buffer_->enter_compute(queue, in_bytes(request));
        data_ = at.data;
        if (queue.is_opencl()) {
            at.offset = layout.offset;
        } else {
            at.data += layout.offset;
        }
        at.row_pitch = layout.row_pitch;
        at.slice_pitch = layout.slice_pitch;
        return at;
    }

    Location locate(SubImage part) override {
        located_.emplace(part.level, part.layer);
        const PixelCopier::Layout layout = copier_.layout_of(whole(part.level));
        return {data_ + start_of(part.level, part.layer), layout.row_pitch, layout.slice_pitch};
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        buffer_->leave_compute(queue, in_bytes(request));
    }

    void enter_gl(const Request& request) override {
        buffer_->enter_gl(in_bytes(request));
        if (request.access == Access::read) {
            return;
        }
        // Only a user's mapping gives their own OpenGL calls the time to do this.
        if ((request.needs_array || request.every_part) && image_.query() != image_.spec()) {
            broken(Rule::resize_while_mapped, image_label(image_.spec().kind, image_.name()),
                   "OpenGL gave it another size or format");
        }
        if (!request.every_part) {
            return copier_.unpack(request, storage_.name());
        }
        for (const auto& [level, layer] : located_) {
            Request part = whole(level);
            part.access = Access::overwrite;
            if (!image_.is(TextureKind::texture_3d)) {
                part.box.z = layer;
                part.box.depth = 1;
            }
            copier_.unpack(part, storage_.name(), start_of(level, layer));
        }
    }

private:
    [[nodiscard]] Request whole(int level) const {
        return {.level = level, .box = image_.extent(level)};
    }

    /// In a mapping of every part, the levels follow one another.
    [[nodiscard]] std::int64_t start_of(int level, int layer = 0) const {
        std::int64_t start = layer * copier_.layout_of(whole(level)).slice_pitch;
        for (int before = 0; before < level; ++before) {
            start += copier_.layout_of(whole(before)).bytes;
        }
        return start;
    }

    [[nodiscard]] Request in_bytes(const Request& request) const {
        return {.access = request.access,
                .bytes = request.every_part ? start_of(image_.spec().levels)
                                            : copier_.layout_of(request).bytes};
    }

    void reserve(const core::Queue& queue, std::int64_t bytes) {
        if (buffer_ == nullptr || bytes > storage_.size()) {
            buffer_ = nullptr;
            storage_.allocate(bytes);
            buffer_ = buffer_candidates(storage_, queue, BufferRole::plain).at(choice_).attach();
        }
    }

    const ImageStorage& image_;
    PixelCopier copier_;
    BufferStorage storage_;
    std::size_t choice_;
    AttachmentPtr buffer_;
    std::byte* data_ = nullptr;
    std::set<std::pair<int, int>> located_;  ///< Levels and layers.
};

}  // namespace

std::vector<Candidate> pixel_buffer_candidates(const ImageStorage& image,
                                               const core::Queue& queue) {
    BufferStorage any(image.context());
    std::vector<Candidate> candidates = buffer_candidates(any, queue, BufferRole::plain);
    for (std::size_t choice = 0; choice < candidates.size(); ++choice) {
        candidates[choice].how = "through a pixel buffer: " + candidates[choice].how;
        candidates[choice].attach = [&image, &queue, choice] {
            AttachmentPtr linear = std::make_unique<PixelBuffer>(image, queue, choice);
            if (queue.is_opencl()) {
                return cl::with_both_views(std::move(linear), image);
            }
            return queue.is_cuda() ? with_cuda_array(std::move(linear), image) : std::move(linear);
        };
    }
    return candidates;
}

}  // namespace lightwell::share
