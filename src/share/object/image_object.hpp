#pragma once

#include "share/object/shared_object.hpp"
#include "share/route/image_storage.hpp"

namespace lightwell::share {

class ImageObject final : public SharedObject {
public:
    ImageObject(ImageStorage storage, const ShareOptions& options);
    ~ImageObject() override { detach(); }

    [[nodiscard]] std::string label() const override;
    [[nodiscard]] std::uint32_t gl_name() const override { return storage_.name(); }
    [[nodiscard]] gl::ObjectName identity() const override;
    [[nodiscard]] const ImageStorage& storage() const { return storage_; }

    /// What a user's mapping covers. Throws `invalid_argument` if the image has no such part.
    [[nodiscard]] Request request(Access access, SubImage part);

    /// What a transfer of `size` texels covers. Throws `invalid_argument` unless they fit.
    [[nodiscard]] Request request(Access access, const Box& size, const TransferOptions& options);

    void resize(int width, int height, int depth);

private:
    [[nodiscard]] Box checked_extent(Access access, int level, int layer);

    void verify() const override;
    [[nodiscard]] bool exists_in_gl() const override { return storage_.exists(); }
    void reread() override { storage_.adopt(storage_.spec().kind, storage_.name()); }
    [[nodiscard]] Link attach(const core::Queue& queue) override;
    void delete_storage() noexcept override { storage_.delete_if_owned(); }

    ImageStorage storage_;
};

/// Places an array of `size` texels in an image of `extent`, as the options say. Throws
/// `invalid_argument`, naming the image by `label()`, unless it fits.
[[nodiscard]] Box place(const Box& size, const Box& extent, const TransferOptions& options,
                        const std::function<std::string()>& label);

}  // namespace lightwell::share
