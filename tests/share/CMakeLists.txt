find_package(glfw3 REQUIRED)
lightwell_add_test(
  share
  SOURCES contract.cpp buffer_test.cpp ring_test.cpp
  LINKS lightwell::share PkgConfig::epoxy glfw)
