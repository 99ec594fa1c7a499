#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

namespace lightwell::test {

[[nodiscard]] inline std::string contents(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// A fixture with an empty directory of its own.
class Scratch : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = testing::TempDir() + "lightwell-XXXXXX";
        ASSERT_NE(mkdtemp(pattern.data()), nullptr);
        directory_ = pattern;
    }
    void TearDown() override { std::filesystem::remove_all(directory_); }

    [[nodiscard]] std::filesystem::path at(std::string_view name) const {
        return directory_ / name;
    }

    [[nodiscard]] std::filesystem::path file_with(std::string_view name,
                                                  std::string_view bytes) const {
        std::filesystem::create_directories(at(name).parent_path());
        std::ofstream(at(name), std::ios::binary) << bytes;
        return at(name);
    }

    [[nodiscard]] std::ptrdiff_t file_count() const {
        return std::distance(std::filesystem::directory_iterator(directory_), {});
    }

private:
    std::filesystem::path directory_;
};

}  // namespace lightwell::test
