find_package(PNG REQUIRED)
pkg_check_modules(LIGHTWELL_ZIP REQUIRED IMPORTED_TARGET libzip)

lightwell_add_layer(
  io
  SOURCES array_file.cpp
          input_file.cpp
          npy_descr.cpp
          npy_header.cpp
          npz_archive.cpp
          output_file.cpp
          png.cpp
  USES core)
target_link_libraries(lightwell_io PRIVATE PNG::PNG PkgConfig::LIGHTWELL_ZIP)
