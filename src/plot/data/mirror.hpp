#pragma once

#include <span>
#include <vector>

#include "plot/data/snapshot.hpp"
#include "plot/data/uploader.hpp"

namespace lightwell::plot {

/// A layer's arrays as a GPU's kernels read them, with a copy of each that is on the host.
/// Every queue must be in order with all earlier uses.
class Mirror {
public:
    /// Uploads arrays of Lightwell's own. With the same `lineage` as before, if that is not 0, they
    /// have only grown, and only the new part is uploaded.
    void upload(Uploader& uploader, const core::Queue& queue, std::span<const Operand> arrays,
                OperandSet on_host, std::uint64_t lineage = 0);

    /// For arrays of any layout that may have changed unseen. It keeps a copy on the host, and
    /// uploads only those that differ from it.
    void follow(Uploader& uploader, const core::Queue& queue, std::span<const Operand> arrays,
                OperandSet on_host);

    [[nodiscard]] std::span<const Operand> operands() const { return operands_; }

    void release() { copies_.clear(); }

private:
    struct Copy {
        core::WorkMemory memory;
        std::int64_t bytes = 0;  ///< How many are there.
        std::uint64_t lineage = 0;
        Snapshot seen;
        Snapshot packed;

        /// Brings `seen` up to date, and returns whether it was already.
        [[nodiscard]] bool has_seen(const Operand& array);
        /// Uploads all but the first `bytes`, and returns the array as it is on the device.
        [[nodiscard]] Operand complete(Uploader& uploader, const core::Queue& queue, Operand array);
    };

    /// Takes the arrays as its operands, and has `visit(copy, operand)` redirect those of the host.
    template <class Visit>
    void for_each_copy(std::span<const Operand> arrays, OperandSet on_host, const Visit& visit);

    std::vector<Operand> operands_;
    std::vector<Copy> copies_;
};

}  // namespace lightwell::plot
