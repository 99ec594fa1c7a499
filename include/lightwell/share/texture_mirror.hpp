#pragma once

#include <array>
#include <memory>

#include <lightwell/share/texture.hpp>

namespace lightwell {

/// Maps every face, layer and level of a texture in one handoff, and keeps CUDA arrays of yours
/// equal to some of them. It serves libraries that take no array but their own. A part is what
/// `Texture::map` would cover. Where the route needs a pixel buffer, that holds the whole texture.
/// Copies to and from the arrays count as `copied_bytes`.
class TextureMirror {
public:
    explicit TextureMirror(Texture texture);
    /// Ends a mapping without writing the arrays back. With arrays, it waits for their context.
    ~TextureMirror();
    TextureMirror(TextureMirror&& other) noexcept;
    TextureMirror& operator=(TextureMirror&& other) noexcept;

    /// A part's width, height and depth. Throws `invalid_argument` if there is no such part.
    [[nodiscard]] std::array<int, 3> extent(SubImage part) const;

    /// Maps the texture for CUDA or the CPU, ordered as `Buffer::map`, and fills the arrays.
    /// `overwrite` counts as `write`. Throws `misuse` if a texture with arrays was resized.
    void map(Stream stream, Access access);

    // The rest throw `misuse` outside a mapping. They queue their work on the mapping's stream.

    /// Fills the array now and at each later `map`. It must outlive the mirror. Throws
    /// `invalid_argument` if the part has an array already, or unless this one allows surfaces, and
    /// has the part's extent and the texels of a `MappedImage`.
    void add(SubImage part, CUarray_st* array);

    /// As `copy` does with a `MappedImage`.
    void read(SubImage part, const MutableArrayView& to);
    void write(SubImage part, const ArrayView& from);

    /// Writes the arrays back if asked to and the access allows it, and ends the mapping, even if
    /// it throws.
    void unmap(bool write_back = true);

private:
    struct State;
    [[nodiscard]] State& state() const;

    std::unique_ptr<State> state_;
};

}  // namespace lightwell
