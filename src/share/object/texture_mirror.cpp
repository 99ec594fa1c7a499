#include <lightwell/share/texture_mirror.hpp>

#include <algorithm>
#include <vector>

#include "core/errors.hpp"
#include "share/object/copy.hpp"
#include "share/object/handles.hpp"
#include "share/object/image_object.hpp"
#include "share/route/image_back_ends.hpp"

namespace lightwell {

struct TextureMirror::State {
    struct Mirrored {
        SubImage part;
        share::ArraySurface array;
    };

    Texture texture;
    std::vector<Mirrored> mirrored{};
    // What the arrays were made for.
    TextureSpec spec{};
    core::Queue queue{};
    /// From the parts to their arrays, in the present mapping.
    std::vector<share::TexelCopy> copies{};
    ImageMapping mapping{};

    [[nodiscard]] share::ImageObject& image() const {
        return static_cast<share::ImageObject&>(*share::Handles::object(texture));
    }

    /// Throws outside a mapping.
    [[nodiscard]] const share::Use& use() const { return share::Handles::object(mapping).use(); }

    [[nodiscard]] share::Box box_of(SubImage part) const {
        return image().request(Access::read, part).box;
    }

    /// The texture must be mapped.
    [[nodiscard]] share::MappedTexels texels_of(SubImage part) const {
        share::Attachment* attachment = image().use().attachment;
        const share::Box box = box_of(part);
        const share::ImageStorage& storage = image().storage();
        return {storage.format(), box, attachment->locate(part), attachment,
                storage.is(TextureKind::texture_3d)};
    }

    [[nodiscard]] share::TexelCopy filling(const Mirrored& each) const {
        const share::MappedTexels texels = texels_of(each.part);
        const share::Texels from = share::texels_for_kernel(texels);
        return {{.surface = each.array.handle,
                 .is_3d = each.array.is_3d,
                 .size = from.size,
                 .element_size = from.element_size,
                 .height = from.height},
                from,
                texels.box.width,
                texels.box.height * texels.box.depth};
    }
};

TextureMirror::TextureMirror(Texture texture) : state_(new State{std::move(texture)}) {}

TextureMirror::~TextureMirror() = default;
TextureMirror::TextureMirror(TextureMirror&& other) noexcept = default;
TextureMirror& TextureMirror::operator=(TextureMirror&& other) noexcept = default;

TextureMirror::State& TextureMirror::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this texture mirror was moved from");
    }
    return *state_;
}

std::array<int, 3> TextureMirror::extent(SubImage part) const {
    const share::Box box = state().box_of(part);
    return {box.width, box.height, box.depth};
}

void TextureMirror::map(Stream stream, Access access) {
    State& self = state();
    share::ImageObject& image = self.image();
    const gl::Turn turn = image.enter();
    const core::Queue queue = image.resolve(stream);
    if (queue.is_opencl() || (!queue.is_cuda() && !self.mirrored.empty())) {
        core::fail(ErrorKind::invalid_argument,
                   "a mirror of {} cannot be mapped for {}; it takes CUDA, or the CPU if it has no "
                   "arrays",
                   image.label(), to_string(queue.device));
    }
    share::Request request =
        image.request(access == Access::overwrite ? Access::write : access, SubImage{});
    if (!self.mirrored.empty() &&
        (image.storage().spec() != self.spec || !queue.shares_memory_with(self.queue))) {
        core::fail(ErrorKind::misuse,
                   "{} has another size, format or CUDA context than its arrays; make a new mirror",
                   image.label());
    }
    request.needs_array = false;
    request.every_part = true;
    ImageMapping mapping;
    share::Handles::map(mapping, share::Handles::object(self.texture), request, queue);
    self.copies.clear();
    for (const State::Mirrored& each : self.mirrored) {
        self.copies.push_back(self.filling(each));
    }
    share::copy_all(queue, self.copies);
    self.spec = image.storage().spec();
    self.queue = queue;
    self.mapping = std::move(mapping);
}

void TextureMirror::add(SubImage part, CUarray_st* array) {
    State& self = state();
    const core::Queue& queue = self.use().queue;
    const auto is_same = [&](const State::Mirrored& each) {
        return each.part.level == part.level && each.part.layer == part.layer;
    };
    if (!queue.is_cuda() || std::ranges::any_of(self.mirrored, is_same)) {
        core::fail(ErrorKind::invalid_argument, "layer {} of level {} of {} takes no array: {}",
                   part.layer, part.level, self.image().label(),
                   queue.is_cuda() ? "it has one already" : "it is mapped for the CPU");
    }
    const State::Mirrored added{part,
                                share::surface_of_users_array(queue, array, self.box_of(part),
                                                              self.image().storage().format())};
    const share::TexelCopy copy = self.filling(added);
    share::copy_all(queue, {&copy, 1});
    self.mirrored.push_back(added);
    self.copies.push_back(copy);
}

void TextureMirror::read(SubImage part, const MutableArrayView& to) {
    const share::SharedObject& mapped = share::Handles::object(state().mapping);
    share::copy_texels(mapped, state().texels_of(part), to);
}

void TextureMirror::write(SubImage part, const ArrayView& from) {
    const share::SharedObject& mapped = share::Handles::object(state().mapping);
    share::copy_texels(mapped, from, state().texels_of(part));
}

void TextureMirror::unmap(bool write_back) {
    State& self = state();
    const share::Use& use = self.use();
    ImageMapping ending = std::move(self.mapping);
    if (write_back && use.request.access != Access::read) {
        for (share::TexelCopy& copy : self.copies) {
            std::swap(copy.to, copy.from);
        }
        share::copy_all(use.queue, self.copies);
    }
    ending.unmap();
}

}  // namespace lightwell
