// Numbered frames each way. Frame n is the numbers from n on, and the reader keeps all it sees.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "fixture.hpp"

namespace lightwell::test {
namespace {

constexpr std::int64_t words = 32;
constexpr std::int64_t frame_size = words * 4;
/// So many are in flight that the GPU seldom switches between the two sides.
constexpr std::int64_t slots = 32;

enum class Reader : std::uint8_t { waits, does_not_wait };

class NumberedFrames : public VulkanFixture, public testing::WithParamInterface<Device> {
protected:
    void SetUp() override { start(GetParam(), std::chrono::seconds(12)); }

    [[nodiscard]] std::int64_t frames() const {
        const char* asked = std::getenv("LIGHTWELL_TEST_FRAMES");
        return asked != nullptr ? std::strtoll(asked, nullptr, 10) : on_cuda() ? 100'000 : 200;
    }

    /// Lightwell's side writes into Vulkan's memory. Returns how many frames Vulkan saw wrong.
    std::int64_t send_to_vulkan(std::int64_t count, Reader reader) {
        const BothSides ring = imported(offer(slots * frame_size));
        const core::Memory source(queue(), (count + words + 1) * 4);
        core::upload(queue(), source.data(), ramp(count).data(), source.size());
        const auto log = vk->host_buffer(count * frame_size);
        prepare(ring);
        run(count, [&](std::uint64_t number, std::int64_t slot) {
            vk->submit({ring.buffer, log, frame_size, slot, place_in_log(number)},
                       reader == Reader::waits ? at(written_, number) : VulkanSide::Point{},
                       at(read_, number));
            if (!on_cuda() && reader == Reader::does_not_wait) {
                vk->finish();
            }
            wait(read_, last_in_slot(number));
            core::copy(queue(), bytes_of(ring) + slot, source.data() + number * 4, frame_size);
            signal(written_, number);
        });
        return wrong_frames(static_cast<const std::uint32_t*>(log.mapped), count);
    }

    /// Vulkan writes into Lightwell's memory.
    std::int64_t take_from_vulkan(std::int64_t count, Reader reader) {
        const BothSides ring = exported(slots * frame_size);
        const auto source = vk->host_buffer((count + words + 1) * 4);
        std::ranges::copy(ramp(count), static_cast<std::uint32_t*>(source.mapped));
        const core::Memory log(queue(), count * frame_size);
        prepare(ring);
        run(count, [&](std::uint64_t number, std::int64_t slot) {
            const auto write = [&] {
                vk->submit({source, ring.buffer, frame_size, std::int64_t(number) * 4, slot},
                           at(read_, last_in_slot(number)), at(written_, number));
            };
            // Only a GPU's wait can come before what it waits for.
            const bool writes_first = !on_cuda() && reader == Reader::waits;
            if (writes_first) {
                write();
            }
            if (reader == Reader::waits) {
                wait(written_, number);
            }
            core::copy(queue(), log.data() + place_in_log(number), bytes_of(ring) + slot,
                       frame_size);
            signal(read_, number);
            if (!writes_first) {
                write();
            }
        });
        std::vector<std::uint32_t> seen(count * words);
        core::download(queue(), seen.data(), log.data(), log.size());
        return wrong_frames(seen.data(), count);
    }

private:
    static std::vector<std::uint32_t> ramp(std::int64_t count) {
        std::vector<std::uint32_t> numbers(count + words + 1);
        std::iota(numbers.begin(), numbers.end(), 0U);
        return numbers;
    }

    static std::int64_t wrong_frames(const std::uint32_t* log, std::int64_t count) {
        const std::vector<std::uint32_t> numbers = ramp(count);
        std::int64_t wrong = 0;
        for (std::int64_t index = 0; index < count; ++index, log += words) {
            wrong += std::equal(log, log + words, &numbers[index + 1]) ? 0 : 1;
        }
        return wrong;
    }

    static std::byte* bytes_of(const BothSides& ring) {
        return static_cast<std::byte*>(ring.bytes.data);
    }
    static std::int64_t place_in_log(std::uint64_t number) {
        return static_cast<std::int64_t>(number - 1) * frame_size;
    }
    static std::uint64_t last_in_slot(std::uint64_t number) {
        return number > slots ? number - slots : 0;
    }
    static VulkanSide::Point at(const BothTimelines& both, std::uint64_t value) {
        return {both.vulkan, value};
    }

    void prepare(const BothSides& ring) {
        written_ = timeline();
        read_ = timeline();
        // CUDA may wait for the whole GPU when it first makes such a copy.
        core::fill_zero(queue(), bytes_of(ring), slots * frame_size);
        core::copy(queue(), bytes_of(ring), bytes_of(ring) + frame_size + 4, frame_size);
        queue().synchronize();
    }

    void wait(const BothTimelines& both, std::uint64_t value) {
        on_cuda() ? both.ours->wait(value, stream()) : vk->wait(at(both, value));
    }

    void signal(const BothTimelines& both, std::uint64_t value) {
        on_cuda() ? both.ours->signal(value, stream()) : vk->signal(at(both, value));
    }

    template <class Frame>
    void run(std::int64_t count, const Frame& frame) {
        const Counters before = counters();
        for (std::int64_t number = 1; number <= count; ++number) {
            if (watchdog->has_fired()) {
                throw std::runtime_error(fmt::format("the time was up at frame {}", number));
            }
            frame(number, number % slots * frame_size);
        }
        EXPECT_EQ(counters() - before, Counters{});
        queue().synchronize();
        vk->finish();
    }

    BothTimelines written_;
    BothTimelines read_;
};
LIGHTWELL_ON_EACH_DEVICE(NumberedFrames);

TEST_P(NumberedFrames, ReachVulkan) {
    EXPECT_EQ(send_to_vulkan(frames(), Reader::waits), 0);
}

TEST_P(NumberedFrames, ComeFromVulkan) {
    EXPECT_EQ(take_from_vulkan(frames(), Reader::waits), 0);
}

TEST_P(NumberedFrames, AreWrongWithoutTheReadersWait) {
    const std::int64_t count = std::min<std::int64_t>(frames(), 2000);
    EXPECT_GT(send_to_vulkan(count, Reader::does_not_wait), 0);
    EXPECT_GT(take_from_vulkan(count, Reader::does_not_wait), 0);
}

}  // namespace
}  // namespace lightwell::test
