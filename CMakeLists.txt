cmake_minimum_required(VERSION 3.25)
project(
  lightwell
  VERSION 0.1.0
  DESCRIPTION "Show GPU arrays live, and share memory between CUDA and OpenGL"
  LANGUAGES C CXX)

option(LIGHTWELL_CUDA "Build the CUDA kernels when nvcc is found" ON)
option(LIGHTWELL_BUILD_APPS "Build the command, demo, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(LIGHTWELL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LIGHTWELL_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(LIGHTWELL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(LIGHTWELL_PRECOMPILE "Share a precompiled header among the libraries" OFF)
set(LIGHTWELL_SANITIZERS "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

include(GNUInstallDirs)
include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

if(LIGHTWELL_PRECOMPILE)
  include(cmake/Precompile.cmake)
endif()

add_subdirectory(src/core)
add_subdirectory(src/kernel)
add_subdirectory(src/gl)
add_subdirectory(src/share)
add_subdirectory(src/plot)
add_subdirectory(src/io)
add_subdirectory(src/view)

get_property(layers GLOBAL PROPERTY LIGHTWELL_LAYERS)
list(REMOVE_ITEM layers lightwell_kernel)
add_library(lightwell_all INTERFACE)
add_library(lightwell::lightwell ALIAS lightwell_all)
set_target_properties(lightwell_all PROPERTIES EXPORT_NAME lightwell)
target_link_libraries(lightwell_all INTERFACE ${layers})

set(app_folders "")
if(LIGHTWELL_BUILD_APPS)
  set(app_folders apps/command apps/demo apps/bench)
  add_subdirectory(examples)
endif()
foreach(folder IN LISTS app_folders)
  add_subdirectory(${folder})
endforeach()

if(LIGHTWELL_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(LIGHTWELL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
