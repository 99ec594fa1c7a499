#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/share/buffer.hpp>
#include <lightwell/share/texture.hpp>

namespace lightwell {

namespace share {
struct BatchMembers;
}  // namespace share

/// The objects of a batch during one mapping, by the index that `Batch::add` gave.
class MappedBatch {
public:
    MappedBatch() = default;
    // No moves: a plain copy must never take the mapping from its owner.
    MappedBatch(const MappedBatch&) = default;
    MappedBatch& operator=(const MappedBatch&) = default;

    [[nodiscard]] bool is_mapped() const noexcept;
    [[nodiscard]] MappedBuffer buffer(int index) const;
    [[nodiscard]] MappedImage image(int index) const;

protected:
    void unmap_now();
    void unmap_quietly() noexcept;

private:
    friend class Batch;
    [[nodiscard]] const share::BatchMembers& members() const;

    std::shared_ptr<const share::BatchMembers> members_;
    std::uint64_t ticket_ = 0;
};

using BatchMapping = UniqueMapping<MappedBatch>;

/// Up to 256 objects of one share group that are mapped together, at about the cost of one.
/// Build it once and map it every frame. It keeps its objects alive.
class Batch {
public:
    /// Each returns the object's index. An object can be in a batch once.
    int add(const Buffer& buffer, Access access);
    int add(const Texture& texture, Access access, SubImage part = {});

    [[nodiscard]] int size() const;

    /// Maps all of them, or throws and maps none.
    BatchMapping map(Stream stream) const;

private:
    int add(const Shared& shared, Access access, const SubImage* part);

    std::shared_ptr<const share::BatchMembers> members_;
};

}  // namespace lightwell
