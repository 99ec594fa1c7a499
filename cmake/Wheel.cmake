# How pip builds the project: the Python package, with the libraries and the command inside it.

set(LIGHTWELL_BUILD_PYTHON ON)
set(LIGHTWELL_BUILD_APPS OFF)
set(LIGHTWELL_BUILD_TESTS OFF)
# A wheel cannot hold the symbolic links of a versioned library.
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(lightwell_needs QUIET epoxy fmt freetype2 glfw3 libpng libturbojpeg libzip tbb)
endif()
if(NOT lightwell_needs_FOUND)
  message(WARNING "Lightwell needs some system libraries to build. If this build fails, run "
                  "`scripts/setup build` from its source; docs/building.md has the details.")
endif()

# Code for this machine's GPUs spares the driver from compiling PTX at first use.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(
    COMMAND bash -c [[source scripts/lib/common.sh && source scripts/lib/cuda.sh &&
                      has_gpu && supported_architectures "$(find_nvcc)" $(gpu_capabilities)]]
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE architectures
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(architectures)
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}")
  endif()
endif()

function(lightwell_install_into_wheel)
  get_property(layers GLOBAL PROPERTY LIGHTWELL_LAYERS)
  set_target_properties(${layers} PROPERTIES INSTALL_RPATH $ORIGIN)
  set_target_properties(lightwell_command PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  set_target_properties(lightwell_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  set_target_properties(${layers} lightwell_command lightwell_python
                        PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${layers} DESTINATION lightwell/lib)
  install(TARGETS lightwell_command DESTINATION lightwell/bin)
  install(TARGETS lightwell_python DESTINATION lightwell)
endfunction()
