#include <algorithm>
#include <numeric>
#include <vector>

#include <lightwell/io/array_file.hpp>
#include <lightwell/io/npz.hpp>

#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace lightwell::test {
namespace {

using NpzWriter = Scratch;

template <class T>
std::vector<T> elements(const Array& array) {
    const auto* first = static_cast<const T*>(array.data());
    return {first, first + array.size_in_bytes() / size_of(array.dtype())};
}

TEST_F(NpzWriter, KeepsKeysTypesShapesAndValues) {
    const std::vector<std::int16_t> table{1, 2, 3, 4, 5, 6};
    const double number = 2.5;
    const std::vector<KeyedArray> arrays{
        {"höhe", {table.data(), DType::int16, {2, 3}}},
        {"turned", {&table[2], DType::int16, {3, 2}, {-2, 6}}},
        {"number", {&number, DType::float64, {}}},
        {"nothing", {table.data(), DType::boolean, {4, 0}}},
    };
    write_npz(at("a.npz"), arrays);
    const ArrayFile file(at("a.npz"));
    EXPECT_EQ(file.keys(), (std::vector<std::string>{"höhe", "turned", "number", "nothing"}));
    for (const auto& [key, array] : arrays) {
        EXPECT_EQ(file.read(key).dtype(), array.dtype) << key;
        EXPECT_EQ(file.read(key).shape(), array.shape) << key;
    }
    EXPECT_EQ(elements<std::int16_t>(file.read("höhe")), table);
    EXPECT_EQ(elements<std::int16_t>(file.read("turned")),
              (std::vector<std::int16_t>{3, 6, 2, 5, 1, 4}));
    EXPECT_EQ(elements<double>(file.read("number")), std::vector{number});
}

TEST_F(NpzWriter, WritesLongRunsAndManyShortOnes) {
    std::vector<std::int32_t> values(50001);
    std::iota(values.begin(), values.end(), 0);
    const std::vector<KeyedArray> arrays{
        {"whole", {values.data(), DType::int32, {values.size()}}},
        {"reversed", {&values.back(), DType::int32, {values.size()}, {-4}}}};
    write_npz(at("a.npz"), arrays);
    const ArrayFile file(at("a.npz"));
    EXPECT_EQ(elements<std::int32_t>(file.read("whole")), values);
    std::ranges::reverse(values);
    EXPECT_EQ(elements<std::int32_t>(file.read("reversed")), values);
}

TEST_F(NpzWriter, ARefusalLeavesTheOldFile) {
    const auto path = file_with("a.npz", "old");
    const float number = 1;
    const ArrayView array{&number, DType::float32, {}};
    const auto refuses = [&](std::string_view words, const std::vector<KeyedArray>& arrays) {
        return fails_with(ErrorKind::invalid_argument, words, [&] { write_npz(path, arrays); });
    };
    EXPECT_TRUE(refuses("at least one", {}));
    EXPECT_TRUE(refuses("two arrays have the key 'a'", {{"a", array}, {"a", array}}));
    EXPECT_TRUE(refuses("a key has", {{"", array}}));
    EXPECT_TRUE(refuses("a key has", {{std::string(65532, 'k'), array}}));
    EXPECT_EQ(contents(path), "old");
    EXPECT_EQ(file_count(), 1);
}

}  // namespace
}  // namespace lightwell::test
