lightwell_add_test(kernel SOURCES kernel_test.cpp LINKS lightwell::kernel)

if(LIGHTWELL_SANITIZERS MATCHES thread)
  lightwell_add_program(test-racing-kernel SOURCES racing_kernel.cpp LINKS lightwell::kernel)
  target_include_directories(test-racing-kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # 66 is the sanitizer's exit code after a report.
  lightwell_add_group(
    threads.a-race-is-reported
    COMMAND sh -c [["$0" && exit 1 || test $? = 66]] $<TARGET_FILE:test-racing-kernel>
    LABELS threads)
endif()
