lightwell_add_layer(
  share
  SOURCES buffer.cpp
          buffer_object.cpp
          buffer_routes.cpp
          buffer_storage.cpp
          gate.cpp
          handoff.cpp
          host/fence.cpp
          host/mapped.cpp
          host/pinned.cpp
          mapping.cpp
          ring.cpp
          route.cpp
          rules.cpp
          settings.cpp
          shared.cpp
          shared_object.cpp
          staged.cpp
  CUDA_SOURCES cuda/imported.cpp cuda/interop.cpp cuda/registered_buffer.cpp cuda/registration.cpp
               cuda/semaphores.cpp cuda/vulkan.cpp
  USES core kernel gl)
target_link_libraries(lightwell_share PRIVATE PkgConfig::epoxy)
if(NOT LIGHTWELL_WITH_CUDA)
  target_sources(lightwell_share PRIVATE cuda/absent.cpp)
endif()
