#pragma once

#include <memory>
#include <vector>

#include <lightwell/plot/contour_options.hpp>

#include "plot/layers/contour/contour_grid.hpp"
#include "plot/xy/field_frame.hpp"
#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// A list comes back in ascending order, and without repeats. Throws as `Contour::set_levels`.
[[nodiscard]] ContourLevels checked_levels(ContourLevels levels);

/// The lines along which a scalar field has certain values, or the bands between them.
class ContourLayer final : public Layer2d {
public:
    ContourLayer(std::shared_ptr<SceneSync> sync, const ContourOptions& options);

    void update(const ArrayView& field);
    /// They are `checked_levels`.
    void set_levels(const ContourLevels& levels);
    /// Takes the lock itself, and may wait.
    [[nodiscard]] std::vector<double> fetch_levels();

    [[nodiscard]] Extent extent() const override { return frame_.extent(source().original()); }
    void check_scales(Scales scales) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    [[nodiscard]] bool can_share_range() const override { return true; }
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;

    struct Ground {
        bool is_painted = false;  ///< By an image or by bands.
        bool has_bar = false;     ///< The colour bar so far is an image's or that of contours.
    };

    /// What lies under it.
    [[nodiscard]] Ground ground() const;
    [[nodiscard]] bool is_by_value(Ground under) const;
    [[nodiscard]] bool is_by_value() const { return is_by_value(ground()); }
    [[nodiscard]] Pixel color(const Style& style) const;
    /// How far around its centre a pixel looks, in pixels.
    [[nodiscard]] double reach(const Style& style) const;
    [[nodiscard]] bool needs_range() const;
    void find_range(const core::Queue& queue);
    /// `next` has the marks that the bar has already.
    void choose_levels(const Surface& surface, const ColorScale& scale, const LevelTable* next);
    template <class Real>
    void paint(const Surface& surface) const;

    const ContourOptions options_;
    const FieldFrame frame_;
    ColorMapping colors_;
    ContourLevels levels_;

    ContourCells cells_;
    ContourGrid grid_;
    // Both go by the source's version.
    Cached<std::pair<std::uint64_t, AggregateRequest>> measured_;
    Cached<std::uint64_t> ranged_;
    const ContourGrid* shown_ = nullptr;  ///< `grid_` or a digest's, from `aggregate` to `shade`.

    core::WorkMemory listed_;  ///< The levels, if they are a list.
    Cached<core::CudaContext> list_is_in_;
    core::WorkMemory table_;
};

}  // namespace lightwell::plot
