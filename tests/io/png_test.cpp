#include <fcntl.h>
#include <png.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <random>
#include <thread>

#include <lightwell/io/output.hpp>
#include <lightwell/io/png.hpp>

#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace lightwell::test {
namespace {

namespace fs = std::filesystem;

std::string decode(const std::string& png) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(&image, png.data(), png.size()) == 0) {
        return "not a PNG";
    }
    image.format = PNG_FORMAT_RGBA;
    std::string pixels(std::size_t{4} * image.width * image.height, '\0');
    return png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0 ? pixels
                                                                                  : "damaged";
}

constexpr std::string_view pixels = "abcdefghijklmnopqrstuvwx";
constexpr ArrayView picture{pixels.data(), DType::uint8, {2, 3, 4}};

testing::AssertionResult is_refused(const fs::path& path, std::string_view words) {
    auto checked = fails_with(ErrorKind::io, words, [&] { check_writable(path); });
    return checked ? fails_with(ErrorKind::io, words, [&] { write_png(path, picture); }) : checked;
}

using Png = Scratch;

TEST_F(Png, HoldsThePixelsOfAnyStrides) {
    const auto written = [&](int offset, const Dims& shape, const Dims& strides) {
        write_png(at("a.png"), {pixels.data() + offset, DType::uint8, shape, strides});
        return decode(contents(at("a.png")));
    };
    EXPECT_EQ(written(0, {2, 3, 4}, {}), pixels);
    EXPECT_EQ(written(0, {2, 2, 4}, {13, 4, 1}), "abcdefghnopqrstu");
    EXPECT_EQ(written(12, {2, 3, 4}, {-12, 4, 1}), "mnopqrstuvwxabcdefghijkl");
    EXPECT_EQ(written(0, {1, 2, 4}, {0, 1, 6}), "agmsbhnt");
    EXPECT_EQ(written(0, {2, 1, 4}, {}), "abcdefgh");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(Png, JoinsStripsOfEveryKind) {
    // Noise, plain rows, and ramps across and down, each of which is stored in its own way.
    constexpr std::int64_t width = 1500;
    constexpr std::int64_t height = 401;
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
    std::vector<unsigned> columns(4 * width);
    std::ranges::generate(columns, random);
    std::string bytes;
    std::string planes(4 * width * height, '\0');
    for (std::int64_t y = 0; y < height; ++y) {
        const auto shade = static_cast<std::int64_t>(random());
        for (std::int64_t x = 0; x < 4 * width; ++x) {
            const std::array<std::int64_t, 5> kinds{static_cast<std::int64_t>(random()), 7,
                                                    x * x / 4096 + shade, columns[x] + y, x};
            bytes += static_cast<char>(kinds[y / 100]);
            planes[(x % 4 * height + y) * width + x / 4] = bytes.back();
        }
    }
    write_png(at("a.png"), {bytes.data(), DType::uint8, {height, width, 4}});
    write_png(at("b.png"),
              {planes.data(), DType::uint8, {height, width, 4}, {width, 1, width * height}});
    EXPECT_TRUE(decode(contents(at("a.png"))) == bytes);
    EXPECT_TRUE(contents(at("b.png")) == contents(at("a.png")));
}

TEST_F(Png, RefusesOtherArrays) {
    for (const ArrayView& view : {ArrayView{pixels.data(), DType::int8, {2, 3, 4}},
                                  ArrayView{pixels.data(), DType::uint8, {2, 4, 3}},
                                  ArrayView{pixels.data(), DType::uint8, {6, 4}},
                                  ArrayView{pixels.data(), DType::uint8, {0, 3, 4}}}) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, to_string(view.shape),
                               [&] { write_png(at("a.png"), view); }));
    }
    EXPECT_EQ(file_count(), 0);
}

TEST_F(Png, KeepsPermissionsAndLinks) {
    const fs::path target = file_with("target.png", "old");
    fs::permissions(target, fs::perms{0640});
    fs::create_symlink("target.png", at("link.png"));
    fs::create_symlink("new.png", at("dangling.png"));
    write_png(at("link.png"), picture);
    write_png(at("dangling.png"), picture);
    EXPECT_TRUE(fs::is_symlink(at("link.png")));
    EXPECT_EQ(fs::status(target).permissions(), fs::perms{0640});
    EXPECT_EQ(decode(contents(target)), pixels);
    EXPECT_EQ(decode(contents(at("new.png"))), pixels);
}

TEST_F(Png, TakesTheLongestFileName) {
    const fs::path path = at(std::string(251, 'a') + ".png");
    write_png(path, picture);
    EXPECT_EQ(decode(contents(path)), pixels);
}

TEST_F(Png, RefusesAnotherFormatsName) {
    const ArrayView view{pixels.data(), DType::uint8, {2, 3, 4}};
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "another format",
                           [&] { write_png(at("a.PDF"), view); }));
    EXPECT_EQ(file_count(), 0);
}

TEST_F(Png, NamesWhyAPathIsUnwritable) {
    const fs::path locked = file_with("locked.png", "old");
    fs::permissions(locked, fs::perms{0444});
    fs::create_symlink("loop.png", at("loop.png"));
    EXPECT_TRUE(is_refused(locked, "read-only"));
    EXPECT_TRUE(is_refused(at(""), "is a directory"));
    EXPECT_TRUE(is_refused(at("missing/a.png"), "directory does not exist"));
    EXPECT_TRUE(is_refused(at("locked.png/a.png"), "Not a directory"));
    EXPECT_TRUE(is_refused(at("loop.png"), "symbolic links"));
    EXPECT_TRUE(is_refused(at(std::string(300, 'a')), "too long"));
    EXPECT_TRUE(is_refused("", "not a file name"));
    EXPECT_EQ(contents(locked), "old");
    EXPECT_EQ(file_count(), 2);
}

TEST_F(Png, CheckingLeavesNoTrace) {
    check_writable(at("new.png"));
    check_writable(file_with("old.png", "old"));
    EXPECT_EQ(contents(at("old.png")), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(Png, AFailedWriteLeavesTheOldFile) {
    const fs::path path = file_with("a.png", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{40, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const auto failed = fails_with(ErrorKind::io, "too large", [&] { write_png(path, picture); });
    setrlimit(RLIMIT_FSIZE, &usual);
    (void)std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(failed);
    EXPECT_EQ(contents(path), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(Png, WritesIntoAPipe) {
    ASSERT_EQ(mkfifo(at("pipe").c_str(), 0600), 0);
    check_writable(at("pipe"));
    std::string received;
    std::thread reader([&] { received = contents(at("pipe")); });
    write_png(at("pipe"), picture);
    reader.join();
    EXPECT_EQ(decode(received), pixels);
    EXPECT_TRUE(fs::is_fifo(at("pipe")));
}

TEST_F(Png, ContinuesAnOpenDescriptor) {
    const int descriptor = open(file_with("log", "old").c_str(), O_WRONLY | O_APPEND);
    write_png("/dev/fd/" + std::to_string(descriptor), picture);
    close(descriptor);
    EXPECT_EQ(decode(contents(at("log")).substr(3)), pixels);
}

TEST_F(Png, ReportsAFullDevice) {
    EXPECT_TRUE(fails_with(ErrorKind::io, "No space", [] { write_png("/dev/full", picture); }));
    EXPECT_TRUE(fs::is_character_file("/dev/full"));
}

}  // namespace
}  // namespace lightwell::test
