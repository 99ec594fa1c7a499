# What `cmake --install` installs. The result may be moved to any prefix.

include(CMakePackageConfigHelpers)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE bin_to_lib)

# Where the build folder is laid out like the prefix, one search path serves both. Otherwise CMake
# pads the build's with an empty entry, which makes the loader search the working directory.
function(lightwell_set_search_path path)
  string(COMPARE EQUAL ${bin_to_lib} ../lib same_layout)
  set_target_properties(
    ${ARGN} PROPERTIES INSTALL_RPATH ${path} INSTALL_RPATH_USE_LINK_PATH ON
                       BUILD_WITH_INSTALL_RPATH ${same_layout})
endfunction()

get_property(layers GLOBAL PROPERTY LIGHTWELL_LAYERS)
lightwell_set_search_path($ORIGIN ${layers})
list(REMOVE_ITEM layers lightwell_kernel)
install(TARGETS ${layers} lightwell_all EXPORT lightwell)

# The other layers load this one. It has no headers, and nothing outside links to it.
set_target_properties(lightwell_kernel PROPERTIES EXPORT_NAME private_kernel)
install(TARGETS lightwell_kernel EXPORT lightwell LIBRARY NAMELINK_SKIP)

foreach(folder IN LISTS app_folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      lightwell_set_search_path($ORIGIN/${bin_to_lib} ${target})
      install(TARGETS ${target})
    endif()
  endforeach()
endforeach()

install(DIRECTORY include/lightwell TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lightwell)
install(EXPORT lightwell NAMESPACE lightwell:: FILE lightwell-targets.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lightwell-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/lightwell-config.cmake cmake/lightwell-cuda20.cmake
              ${PROJECT_BINARY_DIR}/lightwell-config-version.cmake DESTINATION ${package_folder})
