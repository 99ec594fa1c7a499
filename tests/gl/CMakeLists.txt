find_package(glfw3 REQUIRED)
lightwell_add_test(gl SOURCES context_test.cpp LINKS lightwell::gl PkgConfig::epoxy glfw)

lightwell_add_group(
  gl-under-glx
  COMMAND xvfb-run --auto-servernum $<TARGET_FILE:test-gl> --gtest_filter=Windowed.*
  LABELS gl
  ENVIRONMENT LIGHTWELL_TEST_GLX=1)
