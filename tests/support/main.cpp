// Runs the cases, and reports them in the lines that scripts/lib/cases.py reads.

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace {

constexpr int all_skipped = 77;

std::string reason_for_skipping(const testing::TestResult& result) {
    for (int index = 0; index < result.total_part_count(); ++index) {
        if (const testing::TestPartResult& part = result.GetTestPartResult(index); part.skipped()) {
            std::string reason = part.message();
            std::ranges::replace(reason, '\n', ' ');
            return reason;
        }
    }
    return "";
}

void print_skips(const testing::TestSuite& suite) {
    for (int index = 0; index < suite.total_test_count(); ++index) {
        const testing::TestInfo& test = *suite.GetTestInfo(index);
        if (test.is_reportable() && (!test.should_run() || test.result()->Skipped())) {
            fmt::print("case skipped: {}.{}\t{}\n", suite.name(), test.name(),
                       test.should_run() ? reason_for_skipping(*test.result()) : "disabled");
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    // As in views.cmake, for a run without ctest.
    setenv("LIGHTWELL_RUNTIME_DIR", fmt::format("/tmp/lightwell-tests-{}", geteuid()).c_str(), 0);
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (tests.start_timestamp() == 0) {
        return status;  // It only printed a list or its help.
    }
    for (int index = 0; index < tests.total_test_suite_count(); ++index) {
        print_skips(*tests.GetTestSuite(index));
    }
    const int passed = tests.successful_test_count();
    const int skipped = tests.reportable_test_count() - passed - tests.failed_test_count();
    fmt::print("cases: passed {}, failed {}, skipped {}\n", passed, tests.failed_test_count(),
               skipped);
    if (status != 0 || passed > 0) {
        return status;
    }
    // A filter that selects nothing is a mistake.
    return skipped > 0 ? all_skipped : 1;
}
