#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "plot/data/operand.hpp"

namespace lightwell::plot {

/// The first axes of arrays, of which a layer shows one slice.
struct FurtherAxes {
    /// With a raster's rows and columns, they fill an operand.
    static constexpr int most = Dims::max_rank - 2;

    int count;
    /// The index along each that is wanted now. Any thread may ask.
    std::function<Dims()> position;
};

/// While it lives, a source that gets the array's first slice on this thread takes all of it. So
/// a layer checks and arranges one slice as it would any array, and need not know of the others.
class WholeArray {
public:
    /// Throws `invalid_argument` if the array has no slice.
    WholeArray(std::shared_ptr<const FurtherAxes> axes, const ArrayView& array);
    ~WholeArray();
    WholeArray(const WholeArray&) = delete;
    WholeArray& operator=(const WholeArray&) = delete;

    [[nodiscard]] const Dims& shape() const { return array_.shape; }
    [[nodiscard]] const ArrayView& first_slice() const { return first_slice_; }

private:
    friend class Slicing;

    /// The one on this thread in whose first slice the operand starts; null if there is none.
    [[nodiscard]] static const WholeArray* around(const Operand& operand);

    std::shared_ptr<const FurtherAxes> axes_;
    ArrayView array_;
    ArrayView first_slice_;
};

/// How a source that holds whole arrays shows one slice of them. For others it does nothing.
class Slicing {
public:
    /// Without the scene's lock: the whole arrays that the inputs stand for, or nothing if the
    /// source shows no slices. Its first inputs decide that. One that is no slice of anything is
    /// the same in all. Throws `invalid_argument`.
    [[nodiscard]] std::vector<Input> widen(std::span<const Input> inputs, bool are_first,
                                           bool keeps_only_picture);

    [[nodiscard]] bool is_active() const { return axes_ != nullptr; }

    /// Whether a pause may copy these borrowed arrays. One slice on show does not warrant that for
    /// a large volume, which may be a mapped file.
    [[nodiscard]] bool allows_copy(std::span<const Input> inputs) const;

    // The scene must be locked for these.
    /// Takes the position that is wanted now. Returns whether that is another.
    bool follow();
    /// The slices at that position, or as near to it as the arrays reach.
    [[nodiscard]] std::span<const Operand> narrow(std::span<const Operand> wholes) const;

private:
    std::shared_ptr<const FurtherAxes> axes_;
    Dims position_;
    mutable std::vector<Operand> slices_;
};

}  // namespace lightwell::plot
