#include <algorithm>
#include <deque>

#include "share/contract.hpp"
#include "share/transfer/transfer.hpp"

#if LIGHTWELL_WITH_CUDA
#include "share/cuda/interop.hpp"
#endif

namespace lightwell::test {
namespace {

class Mirrors : public ImageTest {
protected:
    static std::vector<SubImage> parts_of(const TextureSpec& spec) {
        std::vector<SubImage> parts;
        for (int level = 0; level < spec.levels; ++level) {
            for (int layer = 0; layer < (spec.kind == TextureKind::texture_3d ? 1 : spec.depth);
                 ++layer) {
                parts.push_back({level, layer});
            }
        }
        return parts;
    }

    static Bytes contents(const TextureMirror& mirror, SubImage part, int seed) {
        const auto [width, height, depth] = mirror.extent(part);
        return pattern(2L * width * height * depth, 100 * seed + 10 * part.level + part.layer);
    }

    [[nodiscard]] Texture filled(TextureKind kind) const {
        const bool is_flat = kind == TextureKind::texture_2d;
        Texture texture = Texture::create(
            context, {kind, PixelFormat::rg8, 13, 13, is_flat ? 1 : 6, 4}, options());
        for (const SubImage part : parts_of(texture.spec())) {
            put(texture.map(stream(), Access::overwrite, part),
                contents(TextureMirror(texture), part, 0));
        }
        return texture;
    }

    static constexpr std::array kinds{TextureKind::texture_2d, TextureKind::cube,
                                      TextureKind::array_2d, TextureKind::texture_3d};
};
LIGHTWELL_ON_EACH_OF(transfer_back_ends, Mirrors);
LIGHTWELL_IN_PROFILE(es, transfer_back_ends, Mirrors);

TEST_P(Mirrors, ReachEveryPartInOneHandoff) {
    for (const TextureKind kind : kinds) {
        SCOPED_TRACE(static_cast<int>(kind));
        const Texture texture = filled(kind);
        const std::vector<SubImage> parts = parts_of(texture.spec());
        TextureMirror mirror(texture);
        const auto shape_of = [&](SubImage part) {
            const auto [width, height, depth] = mirror.extent(part);
            return kind == TextureKind::texture_3d ? Dims(depth, height, width, 2)
                                                   : Dims(height, width, 2);
        };
        const auto is_written = [](SubImage part) { return (part.level + part.layer) % 2; };
        const Counters before = counters();
        mirror.map(stream(), Access::overwrite);
        for (const SubImage part : parts) {
            const DeviceBytes array(queue(), contents(mirror, part, 1));
            if (is_written(part) != 0) {
                mirror.write(part, array.view(DType::uint8, shape_of(part)));
            }
            mirror.read(part, array.view(DType::uint8, shape_of(part)));
            EXPECT_EQ(array.get(), contents(mirror, part, is_written(part)));
        }
        mirror.unmap();
        EXPECT_EQ((counters() - before).handoffs, 1U);
        for (const SubImage part : parts) {
            EXPECT_EQ(get(texture.map(stream(), Access::read, part)),
                      contents(mirror, part, is_written(part)));
        }
    }
}

TEST_P(Mirrors, RefuseMisuse) {
    const Texture texture = make(PixelFormat::r8, 2, 2);
    const DeviceBytes bytes(queue(), Bytes(4));
    const MutableArrayView view = bytes.view(DType::uint8, {2, 2});
    TextureMirror mirror(texture);
    EXPECT_TRUE(breaks(Rule::use_after_unmap, "mapping", [&] { mirror.read({}, view); }));
    mirror.map(stream(), Access::read);
    EXPECT_TRUE(
        breaks(Rule::already_mapped, "texture", [&] { mirror.map(stream(), Access::read); }));
    EXPECT_TRUE(
        breaks(Rule::write_through_read_mapping, "texture", [&] { mirror.write({}, view); }));
    EXPECT_TRUE(
        fails_with(ErrorKind::invalid_argument, "no level 1", [&] { mirror.read({1}, view); }));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "array", [&] { mirror.add({}, nullptr); }));
    mirror = TextureMirror(texture);
    EXPECT_FALSE(texture.is_mapped());
}

TEST_P(Mirrors, CopyImagesOfManySizesTogether) {
    std::deque<DeviceBytes> sources;
    std::deque<DeviceBytes> targets;
    std::vector<share::TexelCopy> copies;
    for (int index = 0; index < 53; ++index) {
        const int size = 1 << index % 5;
        const int width = 1 + index * 7 % 40;
        const int height = 1 + index % 4;
        const int rows = height * (1 + index % 3);
        const std::int64_t pitch = std::int64_t{size} * width;
        const auto texels = [&](const DeviceBytes& bytes) {
            return share::Texels{
                .data = static_cast<std::byte*>(bytes.view(DType::uint8, {1}).data),
                .row_pitch = pitch,
                .slice_pitch = pitch * height,
                .size = size,
                .height = height};
        };
        copies.push_back({texels(targets.emplace_back(queue(), Bytes(pitch * rows))),
                          texels(sources.emplace_back(queue(), pattern(pitch * rows, index))),
                          width, rows});
    }
    const Counters before = counters();
    share::copy_all(queue(), copies);
    std::uint64_t uncounted = (counters() - before).copied_bytes;
    for (std::size_t index = 0; index < copies.size(); ++index) {
        EXPECT_EQ(targets[index].get(), sources[index].get()) << index;
        uncounted -= sources[index].get().size();
    }
    EXPECT_EQ(uncounted, 0U);
}

#if LIGHTWELL_WITH_CUDA
/// A user's array of two bytes a texel.
class UsersArray {
public:
    UsersArray(const core::Queue& queue, const std::array<int, 3>& extent, bool is_3d)
        : queue_(queue), box_{0, 0, 0, extent[0], extent[1], extent[2]} {
        CUDA_ARRAY3D_DESCRIPTOR layout{};  // NOLINT(*-invalid-enum-default-*)
        layout.Width = box_.width;
        layout.Height = box_.height;
        layout.Depth = is_3d ? box_.depth : 0;
        layout.Format = CU_AD_FORMAT_UNSIGNED_INT8;
        layout.NumChannels = 2;
        layout.Flags = CUDA_ARRAY3D_SURFACE_LDST;
        const core::cuda::ContextScope scope(queue.context);
        core::cuda::check(share::interop().cuArray3DCreate(&handle, &layout), "make an array");
    }
    ~UsersArray() {
        core::cuda::clean_up(queue_.context, "destroy an array",
                             [&] { return share::interop().cuArrayDestroy(handle); });
    }
    UsersArray(const UsersArray&) = delete;
    UsersArray& operator=(const UsersArray&) = delete;

    /// Gives it new contents, and returns the old.
    [[nodiscard]] Bytes exchange(const Bytes& bytes) const {
        Bytes old(bytes.size());
        Bytes next = bytes;
        copy(old, false);
        copy(next, true);
        return old;
    }

    CUarray handle = nullptr;

private:
    void copy(Bytes& bytes, bool to_array) const {
        CUDA_MEMCPY3D copy{};  // NOLINT(*-invalid-enum-default-*)
        copy.srcMemoryType = to_array ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
        copy.dstMemoryType = to_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
        copy.srcArray = copy.dstArray = handle;
        copy.srcHost = copy.dstHost = bytes.data();
        copy.srcPitch = copy.dstPitch = copy.WidthInBytes = 2L * box_.width;
        copy.srcHeight = copy.dstHeight = copy.Height = box_.height;
        copy.Depth = box_.depth;
        const core::cuda::ContextScope scope(queue_.context);
        core::cuda::check(share::interop().cuMemcpy3DAsync(&copy, queue_.handle), "copy texels");
        queue_.synchronize();
    }

    core::Queue queue_;
    share::Box box_;
};

class ArrayMirrors : public Mirrors {};
LIGHTWELL_ON_EACH_OF(cuda_back_ends, ArrayMirrors);

TEST_P(ArrayMirrors, KeepTheUsersArraysEqualToTheirParts) {
    for (const TextureKind kind : kinds) {
        SCOPED_TRACE(static_cast<int>(kind));
        const Texture texture = filled(kind);
        const std::vector<SubImage> parts = parts_of(texture.spec());
        std::deque<UsersArray> arrays;
        TextureMirror mirror(texture);
        // The second round is not written back.
        for (const auto& [held, next] : {std::pair{0, 1}, {1, 2}, {1, 3}}) {
            const Counters before = counters();
            mirror.map(stream(), Access::write);
            for (std::size_t index = 0; index < parts.size(); ++index) {
                const SubImage part = parts[index];
                if (held == 0) {
                    arrays.emplace_back(queue(), mirror.extent(part),
                                        kind == TextureKind::texture_3d);
                    mirror.add(part, arrays.back().handle);
                }
                EXPECT_EQ(arrays[index].exchange(contents(mirror, part, next)),
                          contents(mirror, part, held))
                    << "level " << part.level << ", layer " << part.layer;
            }
            EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "one already",
                                   [&] { mirror.add({}, arrays.front().handle); }));
            mirror.unmap(next != 2);
            EXPECT_EQ((counters() - before).handoffs, 1U);
        }
        for (const SubImage part : parts) {
            EXPECT_EQ(get(texture.map(stream(), Access::read, part)), contents(mirror, part, 3));
        }
        texture.resize(20, 20);
        EXPECT_TRUE(fails_with(ErrorKind::misuse, "make a new mirror",
                               [&] { mirror.map(stream(), Access::read); }));
    }
}
#endif

}  // namespace
}  // namespace lightwell::test
