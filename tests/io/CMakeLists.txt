find_package(PNG REQUIRED)
pkg_check_modules(LIGHTWELL_ZIP REQUIRED IMPORTED_TARGET libzip)

lightwell_add_test(
  io
  SOURCES array_file_test.cpp npz_test.cpp png_test.cpp
  LINKS lightwell::io PNG::PNG PkgConfig::LIGHTWELL_ZIP)
target_compile_definitions(
  test-io PRIVATE LIGHTWELL_FUZZ_CORPUS="${PROJECT_SOURCE_DIR}/tests/fuzz")
