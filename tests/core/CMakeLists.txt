lightwell_add_test(core SOURCES array_test.cpp fitness_test.cpp host_capacity_test.cpp
                   CUDA_SOURCES cuda_test.cpp)
if(LIGHTWELL_WITH_CUDA)
  target_link_libraries(test-core PRIVATE CUDA::cudart_static)
endif()
