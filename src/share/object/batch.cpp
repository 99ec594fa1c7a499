#include <lightwell/share/batch.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/errors.hpp"
#include "share/object/buffer_object.hpp"
#include "share/object/handles.hpp"
#include "share/object/handoff.hpp"
#include "share/object/image_object.hpp"

namespace lightwell {

/// Never changed once made, so that a mapping is safe from a later `add`.
struct share::BatchMembers {
    struct Member {
        std::shared_ptr<SharedObject> object;
        Access access;
        std::optional<SubImage> part;  ///< Set for an image.

        [[nodiscard]] Request request() const {
            return part ? static_cast<ImageObject&>(*object).request(access, *part)
                        : static_cast<BufferObject&>(*object).request(access);
        }
    };

    template <class Result>
    [[nodiscard]] Result mapped(int index) const {
        constexpr bool wants_image = std::is_same_v<Result, MappedImage>;
        if (index < 0 || index >= std::ssize(list) || list[index].part.has_value() != wants_image) {
            core::fail(ErrorKind::invalid_argument, "the batch of {} has no {} at index {}",
                       list.size(), wants_image ? "texture" : "buffer", index);
        }
        Result result;
        Handles::point(result, list[index].object);
        return result;
    }

    std::vector<Member> list;
    std::vector<SharedObject*> objects;
};

bool MappedBatch::is_mapped() const noexcept {
    return members_ != nullptr && members_->objects.front()->ticket() == ticket_ &&
           !members_->objects.front()->context().is_closed();
}

const share::BatchMembers& MappedBatch::members() const {
    if (!is_mapped()) {
        share::broken(Rule::use_after_unmap, "the batch");
    }
    return *members_;
}

MappedBuffer MappedBatch::buffer(int index) const {
    return members().mapped<MappedBuffer>(index);
}

MappedImage MappedBatch::image(int index) const {
    return members().mapped<MappedImage>(index);
}

void MappedBatch::unmap_now() {
    share::Handoff::unmap(members().objects);
}

void MappedBatch::unmap_quietly() noexcept {
    if (is_mapped()) {
        share::Handoff::abandon(members_->objects);
    }
}

int Batch::add(const Buffer& buffer, Access access) {
    return add(buffer, access, nullptr);
}

int Batch::add(const Texture& texture, Access access, SubImage part) {
    return add(texture, access, &part);
}

int Batch::add(const Shared& shared, Access access, const SubImage* part) {
    const auto& object = share::Handles::object(shared);
    if (size() == share::max_batch_size) {
        core::fail(ErrorKind::too_large, "a batch holds at most {} objects", share::max_batch_size);
    }
    auto grown = std::make_shared<share::BatchMembers>(members_ != nullptr ? *members_
                                                                           : share::BatchMembers{});
    if (std::ranges::count(grown->objects, object.get()) > 0) {
        core::fail(ErrorKind::invalid_argument, "{} is in the batch already", object->label());
    }
    grown->list.push_back({object, access, part != nullptr ? std::optional(*part) : std::nullopt});
    grown->objects.push_back(object.get());
    members_ = std::move(grown);
    return size() - 1;
}

int Batch::size() const {
    return members_ != nullptr ? static_cast<int>(members_->list.size()) : 0;
}

BatchMapping Batch::map(Stream stream) const {
    if (size() == 0) {
        core::fail(ErrorKind::invalid_argument, "the batch is empty; add an object first");
    }
    const share::SharedObject& first = *members_->objects.front();
    const gl::Turn turn = first.context().take_turn();
    std::array<share::Request, share::max_batch_size> requests;
    std::ranges::transform(members_->list, requests.begin(), &share::BatchMembers::Member::request);
    share::Handoff::map(members_->objects, requests, first.resolve(stream));
    BatchMapping mapping;
    mapping.members_ = members_;
    mapping.ticket_ = first.ticket();
    return mapping;
}

}  // namespace lightwell
