// A case of each outcome, for the tests of how outcomes are reported.

#include <gtest/gtest.h>

namespace {

TEST(Case, Passes) {
    SUCCEED();
}

TEST(Case, Fails) {
    FAIL();
}

TEST(Case, Skips) {
    GTEST_SKIP() << "needs a\nunicorn";
}

TEST(Case, DISABLED_Sleeps) {
    FAIL();
}

}  // namespace
