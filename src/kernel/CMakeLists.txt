find_package(TBB REQUIRED)
lightwell_add_layer(kernel SOURCES parallel.cpp USES core)
target_link_libraries(lightwell_kernel PRIVATE TBB::tbb)
