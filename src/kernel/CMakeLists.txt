find_package(TBB REQUIRED)
lightwell_add_layer(
  kernel
  SOURCES copy_elements.cpp interruption.cpp loading.cpp parallel.cpp
  CUDA_SOURCES copy_elements_cuda.cu
  USES core)
target_link_libraries(lightwell_kernel PRIVATE TBB::tbb)
