# Sets LIGHTWELL_WITH_CUDA, and enables the CUDA language where nvcc is found.

set(LIGHTWELL_WITH_CUDA OFF)
if(LIGHTWELL_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(LIGHTWELL_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Turing's code comes with PTX, which the driver compiles for any later GPU.
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.0 REQUIRED)
  set(LIGHTWELL_WITH_CUDA ON)
  message(STATUS "Lightwell: CUDA ${CUDAToolkit_VERSION} kernels for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(LIGHTWELL_CUDA)
  message(STATUS "Lightwell: nvcc was not found, so this build has no CUDA kernels")
else()
  message(STATUS "Lightwell: LIGHTWELL_CUDA is off, so this build has no CUDA kernels")
endif()
