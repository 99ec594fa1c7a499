find_package(CLI11 REQUIRED)
lightwell_add_program(
  lightwell-demo
  SOURCES main.cpp ripples.cpp
  CUDA_SOURCES ripples.cu
  LINKS lightwell::view CLI11::CLI11)
