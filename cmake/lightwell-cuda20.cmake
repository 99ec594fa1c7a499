# CMake knows this dialect only from 3.25.2 on, and Debian 12 has 3.25.1. Without it, a .cu file
# that uses Lightwell is compiled as C++17. The cache makes it known in all of a user's folders.
if(CMAKE_VERSION VERSION_LESS 3.25.2 AND NOT CMAKE_CUDA_COMPILER_VERSION MATCHES "^(9|10|11)[.]")
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()
