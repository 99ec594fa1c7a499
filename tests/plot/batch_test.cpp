#include <numeric>
#include <stdexcept>

#include "kernel/bundle.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

class Batches : public test::DeviceTest {
protected:
    using Texts = std::vector<std::string>;

    /// 0, 1, 2 and so on.
    static Array counting(const Dims& shape) {
        std::vector<float> values(
            std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>()));
        std::iota(values.begin(), values.end(), 0.0F);
        return test::array_of(values, shape, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(Batches);

TEST_P(Batches, TheCursorNamesTheSampleTheElementAndItsValue) {
    Figure figure;
    Images images = figure.images(counting({3, 3, 4, 5}), {.columns = 2, .classes = {"cat"}});
    EXPECT_EQ(test::probe(figure, 2, 2), "sample 0 [0, 0] = (0, 20, 40)");
    EXPECT_EQ(test::probe(figure, 13, 3), "sample 1 [1, 4] = (69, 89, 109)");
    EXPECT_EQ(test::probe(figure, 8, 3), "") << "between two";
    EXPECT_EQ(test::probe(figure, 15, 3), "") << "after the last of a row";
    EXPECT_EQ(test::probe(figure, 10, 9), "") << "where the last row is short";

    images.update(counting({3, 4, 5}), Texts{"one", "", "two\nlines"});
    EXPECT_EQ(test::probe(figure, 2, 8), "sample 2 (two lines) [0, 0] = 40");
    EXPECT_EQ(test::probe(figure, 9, 2), "sample 1 [0, 0] = 20");
    images.update(counting({2, 4, 5}), test::array_of<std::int64_t>({0, -7}, {2}, device()));
    EXPECT_EQ(test::probe(figure, 2, 2), "sample 0 (cat) [0, 0] = 0");
    EXPECT_EQ(test::probe(figure, 9, 2), "sample 1 (-7) [0, 0] = 20");
    images.update(counting({0, 4, 5}));
    EXPECT_EQ(test::probe(figure, 0, 0), "");
}

TEST_P(Batches, TheCursorNamesBothIndicesOfAKernel) {
    Figure figure;
    figure.images(counting({2, 5, 3, 3}), {.columns = 5, .channel_axis = ChannelAxis::none});
    EXPECT_EQ(test::probe(figure, 18, 9), "sample 1, 3 [2, 1] = 79");
}

TEST_P(Batches, AKeptPictureHasValuesOnlyWhereItIsEnlarged) {
    Figure figure({.size = Size{100, 100}, .bare = true});
    const Array batch = counting({2, 500, 500});
    Images images =
        figure.images(batch, {.normalize = true, .picture_only = true}, Texts{"a", "b"});
    EXPECT_EQ(test::probe(figure, 510, 5), "sample 1 (b) [3, 6]");
    figure.limits(Interval{490, 520}, Interval{30, 0});
    images.update(batch, Texts{"c", "d"});
    EXPECT_EQ(test::probe(figure, 510, 5), "sample 1 (d) [3, 6] = 251506");
}

TEST_P(Batches, APausedFigureKeepsItsLabelsWithItsImages) {
    Figure figure({.size = Size{200, 100}, .bare = true});
    Images images = figure.images(counting({2, 4, 5}), {.normalize = true}, Texts{"a", "b"});
    plot::Scene& scene = view::FigureAccess::scene(figure);
    const auto shown = [&] {
        const auto lock = scene.lock_as_shown();
        return scene.panel(0, 0).axes().layers().front()->probe(scene.queue(), {9, 2});
    };
    scene.set_paused(true);
    for (int step = 0; step < 300; ++step) {
        images.update(counting({3, 1, 5}), Texts(3, std::to_string(step)));
    }
    EXPECT_EQ(shown(), "sample 1 (b) [0, 0] = 20");
    scene.set_paused(false);
    EXPECT_EQ(shown(), "sample 1 (299) [0, 0] = 5");
}

TEST_P(Batches, HaveNoTicks) {
    Figure figure;
    figure.images(counting({2, 4, 5}));
    plot::Scene& scene = view::FigureAccess::scene(figure);
    const auto lock = scene.lock();
    EXPECT_FALSE(scene.panel(0, 0).axes().layers().front()->extent().has_ticks);
}

TEST_P(Batches, TheCursorFollowsANewExtent) {
    Figure figure;
    Image image = figure.image(counting({2, 2}));
    image.set_extent(ImageExtent{10, 20, 0, 4});
    EXPECT_EQ(test::probe(figure, 19, 1), "[1, 1] = 3");
    EXPECT_EQ(test::probe(figure, 1, 1), "");
}

TEST_P(Batches, TheCursorFindsAnUnevenBinWithFewWaits) {
    std::vector<double> edges(1000);
    std::iota(edges.begin(), edges.end(), 0.0);
    edges.push_back(1e9);
    Figure figure;
    figure.histogram(counting({2000}), {.edges = edges});
    (void)figure.render();
    const Counters before = counters();
    EXPECT_EQ(test::probe(figure, 5000, 0), "1001 in [999, 1000000000]");
    EXPECT_LE((counters() - before).host_waits, 4);
}

struct BundledStep {
    std::string* log;
    char name;
};

void take_bundled_steps(const core::Queue& /*queue*/, std::span<const BundledStep> steps) {
    for (const BundledStep& step : steps) {
        if (step.name == '!') {
            throw std::runtime_error("failed");
        }
        *step.log += step.name;
    }
    *steps.front().log += ' ';
}

TEST(Bundles, StartEachRoundOnceAndInOrder) {
    std::string log;
    kernel::Bundle bundle({});
    bundle.add<take_bundled_steps>(BundledStep{&log, 'c'}, 1);
    bundle.add<take_bundled_steps>(BundledStep{&log, 'a'});
    bundle.add<take_bundled_steps>(BundledStep{&log, 'b'});
    EXPECT_EQ(log, "");
    bundle.run();
    bundle.run();
    EXPECT_EQ(log, "ab c ");
}

TEST(Bundles, UndoOnlyWhatHasNotRun) {
    std::string log;
    {
        kernel::Bundle bundle({});
        bundle.if_abandoned([&] { log += "first"; });
        bundle.run();
        bundle.if_abandoned([&] { log += "second"; });
        bundle.add<take_bundled_steps>(BundledStep{&log, '!'});
        EXPECT_THROW(bundle.run(), std::runtime_error);
    }
    EXPECT_EQ(log, "second");
}

}  // namespace
}  // namespace lightwell
