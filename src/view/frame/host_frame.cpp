#include "view/frame/host_frame.hpp"

namespace lightwell::view {

void HostFrame::fill(const core::Queue& queue, Size size, const Paint& paint) {
    if (const Dims shape{size.height, size.width, 4}; !on_host_ || on_host_->shape() != shape) {
        on_host_.emplace(DType::uint8, shape);
    }
    queue_ = queue;
    void* pixels = on_host_->data();
    if (queue.is_cuda()) {
        on_device_.reserve(queue, on_host_->size_in_bytes());
        pixels = on_device_.data();
    }
    paint({static_cast<plot::Pixel*>(pixels), size.width, size.width, size.height});
}

const Array& HostFrame::fetch() {
    if (queue_.is_cuda()) {
        core::download(queue_, on_host_->data(), on_device_.data(), on_host_->size_in_bytes());
    }
    return *on_host_;
}

}  // namespace lightwell::view
