#pragma once

#include "share/object/buffer_routes.hpp"
#include "share/object/shared_object.hpp"

namespace lightwell::share {

class BufferObject : public SharedObject {
public:
    BufferObject(BufferStorage storage, const ShareOptions& options, BufferRole role);
    ~BufferObject() override { detach(); }

    [[nodiscard]] std::string label() const override;
    [[nodiscard]] std::uint32_t gl_name() const final { return storage_.name(); }
    [[nodiscard]] gl::ObjectName identity() const final { return {GL_BUFFER, gl_name()}; }
    [[nodiscard]] std::int64_t size() const { return storage_.size(); }

    /// A request for all of it.
    [[nodiscard]] Request request(Access access);
    void resize(std::int64_t bytes);

    [[nodiscard]] const BufferStorage& storage() const { return storage_; }
    /// Moves a buffer that Lightwell created to lasting memory on the queue's device, under the
    /// same name. Null if it cannot be there.
    [[nodiscard]] std::shared_ptr<Exportable> make_exportable(const core::Queue& queue);

private:
    void verify() const final;
    [[nodiscard]] bool exists_in_gl() const final;
    void reread() final;
    [[nodiscard]] Link attach(const core::Queue& queue) final;
    void delete_storage() noexcept final { storage_.delete_if_owned(); }

    BufferStorage storage_;
    BufferRole role_;
};

}  // namespace lightwell::share
