# Sets LIGHTWELL_WITH_CUDA, and enables the CUDA language where nvcc is found.

# Turns down an nvcc that is too old for C++20, or for the host compiler.
function(lightwell_validate_nvcc result nvcc)
  set(host ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX})
  list(TRANSFORM host PREPEND -ccbin=)
  list(SUBLIST host 0 1 host)
  execute_process(
    COMMAND ${nvcc} ${host} -std=c++20 -x cu -E /dev/null
    RESULT_VARIABLE failed
    ERROR_VARIABLE complaint
    OUTPUT_QUIET)
  if(failed)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" complaint "${complaint}")
    message(STATUS "Lightwell: cannot use ${nvcc}: ${complaint}")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# A failed search is not cached, so a toolkit that is installed later is found.
if(LIGHTWELL_CUDA AND NOT CMAKE_CUDA_COMPILER)
  find_program(
    lightwell_nvcc
    NAMES $ENV{CUDACXX} nvcc
    PATHS /usr/local/cuda/bin
    VALIDATOR lightwell_validate_nvcc NO_CACHE)
  if(lightwell_nvcc)
    set(CMAKE_CUDA_COMPILER ${lightwell_nvcc} CACHE FILEPATH "CUDA compiler" FORCE)
  endif()
endif()

set(LIGHTWELL_WITH_CUDA OFF)
if(LIGHTWELL_CUDA AND CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "52")
    # That is nvcc 12's default; this is nvcc 13's. Turing's code comes with PTX, which the driver
    # compiles for any later GPU.
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  # CMake cuts the first list's entries at a space.
  list(APPEND CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
  list(REMOVE_DUPLICATES CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES)
  # For a project that requires 3.25, CMake 3.25.1 fails to deprecate nvToolsExt where the toolkit
  # no longer has it.
  set(required_version ${CMAKE_MINIMUM_REQUIRED_VERSION})
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 12.0 REQUIRED)
  set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_version})
  set(LIGHTWELL_WITH_CUDA ON)
  message(STATUS "Lightwell: CUDA ${CUDAToolkit_VERSION} kernels for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(LIGHTWELL_CUDA)
  message(STATUS "Lightwell: found no usable nvcc, so this build has no CUDA kernels")
else()
  message(STATUS "Lightwell: LIGHTWELL_CUDA is off, so this build has no CUDA kernels")
endif()

# Gives the two members of core::cuda::Build.
function(lightwell_describe_cuda version architectures)
  set(number 0)
  set(names "")
  if(LIGHTWELL_WITH_CUDA)
    math(EXPR number "${CUDAToolkit_VERSION_MAJOR} * 1000 + ${CUDAToolkit_VERSION_MINOR} * 10")
    set(names ${CMAKE_CUDA_ARCHITECTURES})
    if(names STREQUAL native)
      set(names ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
    endif()
    # With "all", or with flags of the user's, only nvcc knows what it builds.
    if(NOT names MATCHES "^[0-9]" OR CMAKE_CUDA_FLAGS MATCHES "-gencode|-generate-code|-arch")
      set(names "")
    endif()
  endif()
  list(JOIN names " " names)
  set(${version} ${number} PARENT_SCOPE)
  set(${architectures} "${names}" PARENT_SCOPE)
endfunction()
