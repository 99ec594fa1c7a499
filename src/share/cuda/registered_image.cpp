#include <algorithm>
#include <map>
#include <utility>

#include "share/cuda/array_objects.hpp"
#include "share/cuda/registration.hpp"
#include "share/route/image_back_ends.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

class RegisteredImage final : public Attachment {
public:
    RegisteredImage(const ImageStorage& image, const core::Queue& queue)
        : image_(image),
          context_(queue.context),
          registration_(image.context(), queue, image.name(), image.target()) {}

    Gate* gate() override { return &registration_; }

    void leave_gl(const core::Queue& /*queue*/, const Request& request) override {
        // Never WRITE_DISCARD: that would give up every other level, layer and texel.
        registration_.set_map_flags(request.access == Access::read
                                        ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY
                                        : CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE);
    }

    Location enter_compute(const core::Queue& /*queue*/, const Request& request) override {
        return locate({request.level, image_.is(TextureKind::texture_3d) ? 0 : request.box.z});
    }

    void select_layer(int layer) override {
        const core::cuda::ContextScope scope(context_);
        CUarray array = nullptr;
        core::cuda::check(interop().cuGraphicsSubResourceGetMappedArray(
                              &array, registration_.resource(), layer, level_),
                          "find a mapped image");
        std::unique_ptr<ArrayObjects>& objects = objects_[{level_, layer}];
        if (objects == nullptr || objects->array() != array) {
            check_size(array);
            objects = std::make_unique<ArrayObjects>(context_, array, image_.format());
        }
        selected_ = objects.get();
    }

    Location locate(SubImage part) override {
        level_ = part.level;
        select_layer(part.layer);
        return {.array = selected_->array()};
    }

    std::uint64_t surface_object() override { return selected_->surface(); }
    std::uint64_t texture_object(bool filtered) override { return selected_->texture(filtered); }

private:
    /// A kernel that strays outside a surface ruins the user's whole CUDA context.
    void check_size(CUarray array) const {
        CUDA_ARRAY3D_DESCRIPTOR found{};  // NOLINT(*-invalid-enum-default-*)
        core::cuda::check(interop().cuArray3DGetDescriptor(&found, array), "measure an image");
        const Box box = image_.extent(level_);
        if (std::cmp_not_equal(found.Width, box.width) ||
            std::cmp_not_equal(std::max<std::size_t>(found.Height, 1), box.height)) {
            core::fail(ErrorKind::cuda, "CUDA sees level {} of {} as {}x{}, and OpenGL as {}x{}",
                       level_, image_label(image_.spec().kind, image_.name()), found.Width,
                       found.Height, box.width, box.height);
        }
        // OpenGL ES cannot tell an unsized luminance texture of floats from one of bytes.
        if (image_.format().is_legacy() && found.Format != array_format(image_.format().dtype)) {
            core::fail(ErrorKind::cuda, "CUDA does not see {} as {}; use an R or RG format",
                       image_label(image_.spec().kind, image_.name()), image_.format().name);
        }
    }

    const ImageStorage& image_;
    core::CudaContext context_;
    Registration registration_;
    std::map<std::pair<int, int>, std::unique_ptr<ArrayObjects>> objects_;
    ArrayObjects* selected_ = nullptr;
    int level_ = 0;
};

/// CUDA is given the levels that OpenGL can sample, and counts from the first of them.
bool samples_every_level(const ImageStorage& image) {
    return image.is(TextureKind::renderbuffer) ||
           (image.parameter(GL_TEXTURE_BASE_LEVEL) == 0 &&
            image.parameter(GL_TEXTURE_MAX_LEVEL) >= image.spec().levels - 1);
}

}  // namespace

AttachmentPtr attach_registered(const ImageStorage& image, const core::Queue& queue) {
    require_same_gpu(image.context(), queue);
    require_enabled(Capability::registration);
    require_enabled(Capability::image_registration);
    if (!image.format().registers) {
        throw Refused(fmt::format("CUDA cannot address the format {}", image.format().name),
                      "use an R, RG or RGBA format");
    }
    if (!samples_every_level(image)) {
        throw Refused("the texture's base or maximum level hides some of its levels",
                      "reset GL_TEXTURE_BASE_LEVEL and GL_TEXTURE_MAX_LEVEL");
    }
    return std::make_unique<RegisteredImage>(image, queue);
}

}  // namespace lightwell::share
