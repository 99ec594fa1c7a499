find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LIGHTWELL_ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIGHTWELL_JPEG REQUIRED IMPORTED_TARGET libturbojpeg)

lightwell_add_layer(
  io
  SOURCES array_file.cpp
          child_process.cpp
          float8.cpp
          foreign_file.cpp
          input_file.cpp
          jpeg.cpp
          npy_descr.cpp
          npy_header.cpp
          npz_archive.cpp
          npz_writer.cpp
          output_file.cpp
          png.cpp
          png_encoder.cpp
          safetensors_archive.cpp
          safetensors_header.cpp
          safetensors_json.cpp
          stored_array.cpp
          stored_slice.cpp
          text_table.cpp
          video.cpp
          zip_file.cpp
  USES core)
target_link_libraries(lightwell_io PRIVATE lightwell::kernel ZLIB::ZLIB PkgConfig::LIGHTWELL_JPEG
                                           PkgConfig::LIGHTWELL_ZIP nlohmann_json::nlohmann_json)
