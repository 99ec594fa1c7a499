# liblightwell.so.1, the C interface. Its SONAME does not follow the project's version.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
lightwell_add_layer(c SOURCES ${sources})
target_link_libraries(lightwell_c PRIVATE lightwell::view)
target_link_options(lightwell_c PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(
  lightwell_c
  PROPERTIES OUTPUT_NAME lightwell
             VERSION 1.1
             SOVERSION 1
             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
             # A project that links to it needs no C++ compiler.
             INTERFACE_COMPILE_FEATURES "")

if(NOT LIGHTWELL_INSTALL)
  set_target_properties(lightwell_c PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY
             ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_prefix)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
             OUTPUT_VARIABLE prefix_to_include)
  configure_file(lightwell.pc.in lightwell.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lightwell.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
