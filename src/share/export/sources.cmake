# The part of the layer that exports and imports descriptors, and passes them between processes.
target_sources(lightwell_share PRIVATE export/host_pages.cpp export/system.cpp)
if(LIGHTWELL_WITH_CUDA)
  target_sources(lightwell_share PRIVATE cuda/pages.cpp)
endif()
