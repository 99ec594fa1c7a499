find_package(glfw3 REQUIRED)
lightwell_add_test(gl SOURCES context_test.cpp LINKS lightwell::gl PkgConfig::epoxy glfw)

find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN)
  add_test(NAME gl-under-glx COMMAND ${XVFB_RUN} --auto-servernum $<TARGET_FILE:test-gl>
                                     --gtest_filter=Windowed.*)
  set_tests_properties(gl-under-glx PROPERTIES LABELS gl ENVIRONMENT LIGHTWELL_TEST_GLX=1)
endif()
