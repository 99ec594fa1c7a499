find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LIGHTWELL_ZIP REQUIRED IMPORTED_TARGET libzip)

lightwell_add_layer(
  io
  SOURCES array_file.cpp
          input_file.cpp
          npy_descr.cpp
          npy_header.cpp
          npz_archive.cpp
          npz_writer.cpp
          output_file.cpp
          png.cpp
  USES core)
target_link_libraries(lightwell_io PRIVATE PNG::PNG ZLIB::ZLIB PkgConfig::LIGHTWELL_ZIP)
