#include <zip.h>

#include <limits>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <lightwell/core/counters.hpp>
#include <lightwell/io/array_file.hpp>

#include "fuzz/npy_header_check.hpp"
#include "fuzz/safetensors_header_check.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

// Files that NumPy itself wrote, and damaged archives, are tested through the command.

namespace lightwell::test {
namespace {

std::string npy(std::string_view dictionary, std::string_view data = {}) {
    return fmt::format("\x93NUMPY\x01{0}{1}{0}{2}{3}", '\0', static_cast<char>(dictionary.size()),
                       dictionary, data);
}

std::string npy(std::string_view descr, std::string_view shape, std::string_view data) {
    return npy(fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}", descr, shape),
               data);
}

std::string bytes_of(const Array& array) {
    return {static_cast<const char*>(array.data()),
            static_cast<std::size_t>(array.size_in_bytes())};
}

class ArrayFiles : public Scratch {
protected:
    [[nodiscard]] ArrayFile open(std::string_view bytes) const {
        return ArrayFile(file_with("a.npy", bytes));
    }

    [[nodiscard]] ArrayFile archive(
        const std::vector<std::pair<std::string, std::string>>& members) const {
        zip_t* zip = zip_open(at("a.npz").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [name, bytes] : members) {
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0),
                         ZIP_FL_ENC_UTF_8);
        }
        EXPECT_EQ(zip_close(zip), 0);
        return ArrayFile(at("a.npz"));
    }
};

TEST_F(ArrayFiles, KeepFortranOrderByStrides) {
    const ArrayFile file =
        open(npy("{'shape': (2, 3), 'fortran_order': True, 'descr': '|u1'}", "abcdef"));
    EXPECT_TRUE(file.keys().empty());
    EXPECT_EQ(file.info().order, Order::fortran);
    const Array array = file.read();
    EXPECT_EQ(array.shape(), Dims(2, 3));
    EXPECT_EQ(array.strides(), Dims(1, 2));
    EXPECT_EQ(bytes_of(array), "abcdef");
}

TEST_F(ArrayFiles, SwapBytes) {
    EXPECT_EQ(bytes_of(open(npy(">u1", "(8,)", "abcdefgh")).read()), "abcdefgh");
    EXPECT_EQ(bytes_of(open(npy(">V2", "(4,)", "abcdefgh")).read()), "badcfehg");
    EXPECT_EQ(bytes_of(open(npy(">f4", "(2,)", "abcdefgh")).read()), "dcbahgfe");
    EXPECT_EQ(bytes_of(open(npy(">i8", "()", "abcdefgh")).read()), "hgfedcba");
    EXPECT_EQ(bytes_of(open(npy("<i8", "()", "abcdefgh")).read()), "abcdefgh");
}

TEST_F(ArrayFiles, TakeTheNameThatMlDtypesGivesNumPy) {
    EXPECT_EQ(open(npy("bfloat16", "()", "ab")).info().dtype, DType::bfloat16);
}

TEST_F(ArrayFiles, DescribeAnArrayWithoutAllocatingIt) {
    const std::filesystem::path path = file_with("a.npy", npy("<f8", "(16384, 8192)", ""));
    std::filesystem::resize_file(path, std::uintmax_t{2} << 30);
    const auto before = counters().allocations;
    const ArrayInfo info = ArrayFile(path).info();
    EXPECT_EQ(info.dtype, DType::float64);
    EXPECT_EQ(info.shape, Dims(16384, 8192));
    EXPECT_EQ(counters().allocations, before);
}

TEST_F(ArrayFiles, ChooseByKey) {
    const ArrayFile file = archive({{"z.npy", npy("|u1", "(2,)", "ab")},
                                    {"notes.txt", "not an array"},
                                    {"höhe.npy", npy("<i2", "(0, 3)", "")},
                                    {".npy", npy("|u1", "()", "c")}});
    EXPECT_EQ(file.keys(), (std::vector<std::string>{"z", "höhe", ""}));
    EXPECT_EQ(bytes_of(file.read("z")), "ab");
    EXPECT_EQ(bytes_of(file.read("")), "c");
    EXPECT_EQ(file.read("höhe").shape(), Dims(0, 3));
    for (const auto key : {std::optional<std::string_view>{}, {"notes"}}) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "'z', 'höhe', ''",
                               [&] { (void)file.info(key); }));
    }
}

TEST_F(ArrayFiles, NoticeAFileThatShrank) {
    const ArrayFile file = open(npy("|u1", "(4,)", "abcd"));
    std::filesystem::resize_file(at("a.npy"), std::filesystem::file_size(at("a.npy")) - 1);
    EXPECT_TRUE(fails_with(ErrorKind::bad_file, "truncated", [&] { (void)file.read(); }));
}

TEST_F(ArrayFiles, RefuseEveryTruncation) {
    const std::string whole = npy("<u2", "(2, 1)", "abcd");
    for (std::size_t size = 1; size < whole.size(); ++size) {
        EXPECT_TRUE(fails_with(ErrorKind::bad_file, "truncated", [&] {
            (void)open(whole.substr(0, size)).info();
        })) << size;
    }
}

TEST_F(ArrayFiles, NameTheFaultInAHeader) {
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {npy(""), "expected '{' at character 1"},
        {npy("{}"), "no 'descr'"},
        {npy("{'descr': '<f4', 'shape': ()}"), "no 'fortran_order'"},
        {npy("{'descr': '<f4', 'fortran_order': True}"), "no 'shape'"},
        {npy("{'shape': (), 'shape': ()}"), "'shape' is unknown or repeated"},
        {npy("{'fortran_order': 1}"), "True or False"},
        {npy("{'descr"), "the end of a string"},
        {npy("{} {}"), "expected the end"},
        {npy("<f4", "(3)", ""), "expected ','"},
        {npy("<f4", "(-1, 2)", ""), "0 or more"},
        {npy("<f4", "(1.5, 2)", ""), "expected ','"},
        {npy("<f4", "[1, 2]", ""), "expected '('"},
        {npy("<i3", "()", "abc"), "'<i3' holds an unknown"},
        {npy("", "()", ""), "'' holds an unknown"},
        {npy("|V2", "()", "ab"), "raw bytes"},
        {"\x93NUMPY\x04\x01....", "version is 4.1"},
    };
    for (const auto& each : cases) {
        EXPECT_TRUE(fails_with(ErrorKind::bad_file, each.second, [&] {
            (void)open(each.first).info();
        })) << each.first;
    }
    for (const char* shape : {"(99999999999999999999,)", "(1048577, 1048576)"}) {
        EXPECT_TRUE(fails_with(ErrorKind::too_large, "2^40",
                               [&] { (void)open(npy("|u1", shape, "")).info(); }));
    }
}

// The values are those that the types' definitions give for these codes.
TEST_F(ArrayFiles, WidenFloat8Exactly) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float inf = std::numeric_limits<float>::infinity();
    const std::string codes("\x00\x01\x38\x7B\x7C\x7E\x7F\x80\xFC\xFF", 10);
    const std::vector<std::pair<std::string, std::vector<float>>> cases{
        {"F8_E4M3", {0, 0x1p-9F, 1, 352, 384, 448, nan, -0.0F, -384, nan}},
        {"F8_E4M3FNUZ", {0, 0x1p-10F, 0.5F, 176, 192, 224, 240, nan, -192, -240}},
        {"F8_E5M2", {0, 0x1p-16F, 0.5F, 57344, inf, nan, nan, -0.0F, -inf, nan}},
        {"F8_E5M2FNUZ", {0, 0x1p-17F, 0.25F, 28672, 32768, 49152, 57344, nan, -32768, -57344}},
        {"F8_E8M0", {0x1p-127F, 0x1p-126F, 0x1p-71F, 0.0625F, 0.125F, 0.5F, 1, 2, 0x1p125F, nan}},
    };
    constexpr int rows = 110'000;  // More than one piece.
    for (const auto& [type, values] : cases) {
        const std::string json =
            fmt::format(R"({{"w":{{"dtype":"{}","shape":[{},10],"data_offsets":[0,{}]}}}})", type,
                        rows, rows * 10);
        std::string bytes = static_cast<char>(json.size()) + std::string(7, '\0') + json;
        std::string expected;
        for (int row = 0; row < rows; ++row) {
            bytes += codes;
            expected.append(reinterpret_cast<const char*>(values.data()), 10 * sizeof(float));
        }
        const ArrayFile file = open(bytes);
        EXPECT_EQ(file.info().dtype, DType::float32);
        EXPECT_TRUE(bytes_of(file.read("w")) == expected) << type;
    }
}

/// A file's name gives the verdict, if it starts with "good-" or "bad-".
void replay(const char* folder, bool (*accepts)(const std::string&)) {
    int replayed = 0;
    for (const auto& entry : std::filesystem::directory_iterator(
             std::filesystem::path(LIGHTWELL_FUZZ_CORPUS) / folder)) {
        const std::string name = entry.path().filename();
        SCOPED_TRACE(name);
        EXPECT_FALSE(name.starts_with(accepts(contents(entry.path())) ? "bad-" : "good-"));
        ++replayed;
    }
    EXPECT_GT(replayed, 0);
}

TEST(NpyHeader, KeepsItsPromisesOnTheFuzzCorpus) {
    replay("npy_header", [](const std::string& bytes) {
        check_npy_header(bytes, std::int64_t{1} << 42);
        return check_npy_header(bytes, std::ssize(bytes));
    });
}

TEST(SafetensorsHeader, KeepsItsPromisesOnTheFuzzCorpus) {
    replay("safetensors_header", [](const std::string& bytes) {
        const bool is_file = check_safetensors_header(bytes, std::ssize(bytes));
        return check_safetensors_json(bytes) || is_file;
    });
}

}  // namespace
}  // namespace lightwell::test
