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
        share::Box box;
        CUarray_st* array;
        share::Location original;  ///< In the present mapping.
    };

    Texture texture;
    TextureSpec spec{};  ///< That the arrays were made for.
    std::vector<Mirrored> mirrored{};
    ImageMapping mapping{};

    [[nodiscard]] share::ImageObject& image() const {
        return static_cast<share::ImageObject&>(*share::Handles::object(texture));
    }

    /// Throws outside a mapping.
    [[nodiscard]] const share::Use& use() const { return share::Handles::object(mapping).use(); }

    [[nodiscard]] share::Box box_of(SubImage part) const {
        return image().request(Access::read, part).box;
    }

    [[nodiscard]] share::MappedTexels texels_of(SubImage part) const {
        share::Attachment* attachment = use().attachment;
        const share::Box box = box_of(part);
        const share::ImageStorage& storage = image().storage();
        return {storage.format(), box, attachment->locate(part), attachment,
                storage.is(TextureKind::texture_3d)};
    }

    void copy(const core::Queue& queue, const Mirrored& each, bool back) const {
        const share::Location mirror{.array = each.array};
        share::copy_in_cuda(queue, back ? each.original : mirror, back ? mirror : each.original,
                            each.box, image().storage().format());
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
    const core::Queue queue = image.resolve(stream);
    if (queue.is_opencl() || (!queue.is_cuda() && !self.mirrored.empty())) {
        core::fail(ErrorKind::invalid_argument,
                   "a mirror of {} cannot be mapped for {}; it takes CUDA, or the CPU if it has no "
                   "arrays",
                   image.label(), to_string(queue.device));
    }
    share::Request request =
        image.request(access == Access::overwrite ? Access::write : access, SubImage{});
    if (!self.mirrored.empty() && image.storage().spec() != self.spec) {
        core::fail(ErrorKind::misuse, "{} is now {}, and its arrays are for {}; make a new mirror",
                   image.label(), share::describe(image.storage().spec()),
                   share::describe(self.spec));
    }
    request.needs_array = false;
    request.every_part = true;
    ImageMapping mapping;
    share::Handles::map(mapping, share::Handles::object(self.texture), request, queue);
    for (State::Mirrored& each : self.mirrored) {
        each.original = image.use().attachment->locate(each.part);
        self.copy(queue, each, false);
    }
    self.spec = image.storage().spec();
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
    const share::MappedTexels texels = self.texels_of(part);
    share::check_cuda_array(queue, array, texels.box, texels.format);
    const State::Mirrored added{part, texels.box, array, texels.location};
    self.copy(queue, added, false);
    self.mirrored.push_back(added);
}

void TextureMirror::read(SubImage part, const MutableArrayView& to) {
    share::copy_texels(state().image(), state().texels_of(part), to);
}

void TextureMirror::write(SubImage part, const ArrayView& from) {
    share::copy_texels(state().image(), from, state().texels_of(part));
}

void TextureMirror::unmap(bool write_back) {
    State& self = state();
    const share::Use& use = self.use();
    ImageMapping ending = std::move(self.mapping);
    if (write_back && use.request.access != Access::read) {
        for (const State::Mirrored& each : self.mirrored) {
            self.copy(use.queue, each, true);
        }
    }
    ending.unmap();
}

}  // namespace lightwell
