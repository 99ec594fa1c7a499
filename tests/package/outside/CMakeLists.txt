# A user's project. It fetches Lightwell from REPOSITORY if that is set, else finds it installed.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

if(CUDA_ENABLED STREQUAL before)
  enable_language(CUDA)
endif()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(lightwell GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(lightwell)
elseif(NOT WITHOUT_LIGHTWELL)
  find_package(lightwell 0.1 REQUIRED COMPONENTS core gl share plot io view)
endif()

if(CUDA_ENABLED STREQUAL after)
  enable_language(CUDA)
endif()

# Its compile command shows whether Lightwell changed any of this project's settings.
file(CONFIGURE OUTPUT bystander.cpp CONTENT "")
add_library(bystander OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/bystander.cpp)
if(CUDA_ENABLED)
  file(CONFIGURE OUTPUT bystander.cu CONTENT "")
  target_sources(bystander PRIVATE ${PROJECT_BINARY_DIR}/bystander.cu)
endif()
set_target_properties(bystander PROPERTIES EXPORT_COMPILE_COMMANDS ON)

if(NOT WITHOUT_LIGHTWELL)
  add_executable(picture picture.cpp)
  target_link_libraries(picture PRIVATE lightwell::lightwell)

  if(CUDA_ENABLED)
    add_library(kernels OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/bystander.cu)
    target_link_libraries(kernels PRIVATE lightwell::lightwell)
  endif()

  add_executable(sharing sharing.cpp)
  target_link_libraries(sharing PRIVATE lightwell::share)
  # Shows every library that lightwell::share brings, used or not.
  target_link_options(sharing PRIVATE LINKER:--no-as-needed)
endif()
