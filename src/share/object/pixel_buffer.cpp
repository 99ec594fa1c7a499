// Shares an image by any route that a buffer can take.

#include "core/errors.hpp"
#include "share/object/buffer_routes.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/route/image_back_ends.hpp"
#include "share/transfer/pixel_copier.hpp"

namespace lightwell::share {
namespace {

class PixelBuffer final : public Attachment {
public:
    /// `choice` counts among the buffer's candidates.
    PixelBuffer(const ImageStorage& image, const core::Queue& queue, std::size_t choice)
        : copier_(image), storage_(image.context()), choice_(choice) {
        const Box first_layer{.width = image.spec().width, .height = image.spec().height};
        reserve(queue, copier_.layout_of({.access = Access::overwrite, .box = first_layer}).bytes);
    }

    Gate* gate() override { return buffer_ != nullptr ? buffer_->gate() : nullptr; }

    void leave_gl(const core::Queue& queue, const Request& request) override {
        try {
            reserve(queue, copier_.layout_of(request).bytes);
        } catch (const Refused& refused) {
            core::fail(ErrorKind::unavailable, "cannot share a larger pixel buffer: {}",
                       refused.what());
        }
        if (request.access != Access::overwrite) {
            copier_.pack(request, storage_.name());
        }
        buffer_->leave_gl(queue, in_bytes(request));
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        const PixelCopier::Layout layout = copier_.layout_of(request);
        Location at = buffer_->enter_compute(queue, in_bytes(request));
        if (queue.is_opencl()) {
            at.offset = layout.offset;
        } else {
            at.data += layout.offset;
        }
        at.row_pitch = layout.row_pitch;
        at.slice_pitch = layout.slice_pitch;
        return at;
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        buffer_->leave_compute(queue, in_bytes(request));
    }

    void enter_gl(const Request& request) override {
        buffer_->enter_gl(in_bytes(request));
        if (request.access != Access::read) {
            copier_.unpack(request, storage_.name());
        }
    }

private:
    [[nodiscard]] Request in_bytes(const Request& request) const {
        return {.access = request.access, .bytes = copier_.layout_of(request).bytes};
    }

    void reserve(const core::Queue& queue, std::int64_t bytes) {
        if (buffer_ == nullptr || bytes > storage_.size()) {
            buffer_ = nullptr;
            storage_.allocate(bytes);
            buffer_ = buffer_candidates(storage_, queue, BufferRole::plain).at(choice_).attach();
        }
    }

    PixelCopier copier_;
    BufferStorage storage_;
    std::size_t choice_;
    AttachmentPtr buffer_;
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
