// Fails each call that a live view makes, in turn.

#include <atomic>
#include <cstdlib>
#include <future>
#include <iostream>
#include <set>
#include <thread>

#include <lightwell/lightwell.hpp>

#include "gl/egl.hpp"
#include "support/devices.hpp"
#include "support/picture.hpp"
#include "view/faults.hpp"

namespace lightwell {
namespace {

using namespace std::chrono_literals;

/// A hang has no other way to say which failure led to it.
class Watchdog {
public:
    explicit Watchdog(const std::string& call)
        : thread_([call, done = done_.get_future()] {
              if (done.wait_for(60s) == std::future_status::timeout) {
                  std::cerr << "hung after call " << call << ", to " << test::Faults::last_failed()
                            << '\n';
                  std::abort();
              }
          }) {}
    ~Watchdog() { done_.set_value(); }
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

private:
    std::promise<void> done_;
    std::jthread thread_;
};

class FaultyCalls : public test::DeviceTest {
protected:
    void SetUp() override {
        DeviceTest::SetUp();
        previous_ = set_warning_handler([this](std::string_view) { ++warnings_; });
    }
    void TearDown() override { set_warning_handler(previous_); }

    /// Runs `step` once for each of its calls, which then fails; and `check` after each.
    template <class Step, class Check>
    void fail_each_call(const Step& step, const Check& check) {
        std::set<std::string> failed;
        const auto fails = [&](const auto& call) {
            const Watchdog watchdog(testing::PrintToString(call));
            test::Faults::arm(call);
            try {
                step();
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the caller may hear of it
            }
            const std::string name = test::Faults::disarm();
            SCOPED_TRACE("after call " + testing::PrintToString(call) + ", to " + name);
            check();
            if (!name.empty() && failed.insert(name).second) {
                std::cout << "got past call " << call << ", to " << name << '\n' << std::flush;
            }
            return !name.empty();
        };
        // A step does not make quite the same calls each time.
        for (int calls = 0, misses = 0; misses < 6 && !HasFailure();) {
            const bool was_reached = fails(calls);
            misses = was_reached ? 0 : misses + 1;
            calls += was_reached ? 1 : 0;
        }
        // So counting can step over a function that it calls only once.
        for (const std::string& name : test::Faults::called()) {
            for (int tries = 0; tries < 3 && !failed.contains(name) && !HasFailure(); ++tries) {
                fails(name);
            }
        }
        failed_.merge(failed);
    }

    /// Fails each call of an update and its frame. The viewer must get over it, and pass `check`.
    template <class Check>
    void fail_each_call_of_update(const Viewer& viewer, Image& image, const Array& field,
                                  const Check& check) {
        fail_each_call(
            [&] {
                image.update(field);
                (void)viewer.flush();
            },
            [&] {
                ASSERT_TRUE(viewer.is_open());
                check();
                EXPECT_EQ(viewer.trouble(), "");
            });
    }

    [[nodiscard]] bool has_failed(std::initializer_list<const char*> names) const {
        return std::ranges::all_of(names, [&](const char* name) { return failed_.contains(name); });
    }

    std::set<std::string> failed_;
    std::atomic<int> warnings_ = 0;
    WarningHandler previous_;
};
LIGHTWELL_ON_EACH_DEVICE(FaultyCalls);

TEST_P(FaultyCalls, NoneClosesAViewerOrLeavesAWrongPicture) {
    // So unlike in size that each needs new buffers after the other.
    const std::array fields{test::uneven_field(20, 30, device()),
                            test::uneven_field(90, 110, device())};
    Figure figure({.bare = true});
    Image image = figure.image(fields[1]);
    const test::Picture large = figure.render();
    image.update(fields[0]);
    const test::Picture small = figure.render();
    (void)Viewer(figure, {.headless = true}).read();

    const test::Faults faults(on_cuda());
    const Viewer viewer(figure, {.headless = true, .budget = 1});
    fail_each_call_of_update(viewer, image, fields[1], [&] {
        image.update(fields[1]);
        EXPECT_TRUE(same_picture(viewer.read(), large));
        for (int slot = 0; slot < 3; ++slot) {
            image.update(fields[0]);
            EXPECT_TRUE(same_picture(viewer.read(), small));
        }
    });
    EXPECT_GT(warnings_, 0);
    EXPECT_TRUE(has_failed({"glGetError"}));
    EXPECT_TRUE(!on_cuda() || has_failed({"cuMemCreate", "cuEventRecord", "vkCreateSemaphore",
                                          "cuSignalExternalSemaphoresAsync"}))
        << testing::PrintToString(failed_);
}

TEST_P(FaultyCalls, NoneSpoilsABorrowedLayerOrAPicture) {
    // A smaller array would be copied whole, whatever was asked.
    const std::array fields{test::uneven_field(520, 530, device()),
                            test::uneven_field(540, 510, device())};
    for (const ImageOptions& options :
         {ImageOptions{.copy = false}, ImageOptions{.picture_only = true}}) {
        Figure figure({.size = Size{40, 30}, .bare = true});
        Image image = figure.image(fields[0], options);
        const test::Picture right = Viewer(figure, {.headless = true}).read();
        const test::Faults faults(on_cuda());
        const Viewer viewer(figure, {.headless = true, .budget = 1});
        fail_each_call_of_update(viewer, image, fields[1], [&] {
            image.update(fields[0]);
            EXPECT_TRUE(same_picture(viewer.read(), right));
        });
    }
    EXPECT_TRUE(has_failed({on_cuda() ? "cuEventRecord" : "glGetError"}));
}

/// Refuses to make an EGL context current as NVIDIA's driver does beside GLX: with no error code.
class RefusingEgl {
public:
    RefusingEgl() {
        real = slot();
        slot() = [](EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
            return is_on && context != nullptr ? EGLBoolean{EGL_FALSE}
                                               : real(display, draw, read, context);
        };
    }
    ~RefusingEgl() {
        slot() = real;
        is_on = false;
    }
    RefusingEgl(const RefusingEgl&) = delete;
    RefusingEgl& operator=(const RefusingEgl&) = delete;

    static inline std::atomic<bool> is_on = false;

private:
    static PFNEGLMAKECURRENTPROC& slot() { return const_cast<gl::Egl&>(gl::egl()).MakeCurrent; }

    static inline PFNEGLMAKECURRENTPROC real = nullptr;
};

TEST_P(FaultyCalls, AHeadlessViewerOutlastsAWindowsGlxContext) {
    Figure figure({.bare = true});
    Image image = figure.image(test::uneven_field(20, 30, device()));
    const RefusingEgl refusing;
    Viewer viewer(figure, {.headless = true, .budget = 1});
    ASSERT_TRUE(viewer.flush());

    RefusingEgl::is_on = true;
    image.update(test::uneven_field(30, 20, device()));
    EXPECT_FALSE(viewer.flush());
    EXPECT_NE(viewer.trouble().find("GLX"), std::string::npos) << viewer.trouble();
    RefusingEgl::is_on = false;
    EXPECT_TRUE(test::same_picture(viewer.read(), figure.render()));
    EXPECT_EQ(viewer.trouble(), "");

    RefusingEgl::is_on = true;
    viewer.close();
    RefusingEgl::is_on = false;
    EXPECT_TRUE(test::same_picture(Viewer(figure, {.headless = true}).read(), figure.render()));
}

class FaultyCallsOnCuda : public FaultyCalls {};
INSTANTIATE_TEST_SUITE_P(, FaultyCallsOnCuda, testing::Values(Device::cuda()),
                         test::device_test_name);

TEST_P(FaultyCallsOnCuda, NoneClosesAPageOrKeepsItsPictureFromComing) {
    const Array field = test::uneven_field(90, 110, device());
    Figure figure;
    Image image = figure.image(field);
    const test::Faults faults(true);
    std::optional<Relay> relay;
    const auto gets_picture = [&](std::chrono::duration<double> patience) {
        relay->send("ready");
        image.update(field);
        (void)relay->flush();
        return relay->receive(patience).has_value();
    };
    const auto open_page = [&] {
        relay.emplace(figure, ViewerOptions{.budget = 1});
        relay->send("size 160 120 1");
    };
    open_page();
    fail_each_call([&] { gets_picture(0s); },
                   [&] {
                       ASSERT_TRUE(relay->is_open());
                       EXPECT_TRUE(gets_picture(10s));
                       open_page();
                   });
    EXPECT_GT(warnings_, 0);
    EXPECT_TRUE(
        has_failed({"cuMemAlloc", "nvJPEG's create", "nvJPEG's encode", "nvJPEG's retrieve"}))
        << testing::PrintToString(failed_);
}

}  // namespace
}  // namespace lightwell
