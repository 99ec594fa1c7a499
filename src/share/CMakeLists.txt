find_package(nlohmann_json REQUIRED)

lightwell_add_layer(
  share
  SOURCES batch.cpp
          buffer.cpp
          buffer_object.cpp
          buffer_routes.cpp
          buffer_storage.cpp
          copy.cpp
          doctor.cpp
          doctor_report.cpp
          doctor_trials.cpp
          formats.cpp
          framebuffer_reader.cpp
          gate.cpp
          gl_import.cpp
          handoff.cpp
          host/fence.cpp
          host/mapped.cpp
          host/pinned.cpp
          image_mapping.cpp
          image_object.cpp
          image_storage.cpp
          mapping.cpp
          opencl/bridge.cpp
          opencl/doctor_side.cpp
          opencl/external.cpp
          opencl/images.cpp
          opencl/import.cpp
          opencl/imported.cpp
          opencl/landing.cpp
          opencl/memory.cpp
          opencl/registered.cpp
          opencl/through_host.cpp
          ping_pong.cpp
          pixel_array.cpp
          pixel_buffer.cpp
          pixel_copier.cpp
          pixel_format_facts.cpp
          ring.cpp
          route.cpp
          rules.cpp
          semaphores.cpp
          settings.cpp
          shared.cpp
          shared_object.cpp
          staged.cpp
          texture.cpp
          transfer.cpp
          vulkan.cpp
  CUDA_SOURCES cuda/array_copy.cpp
               cuda/array_objects.cpp
               cuda/imported.cpp
               cuda/interop.cpp
               cuda/registered_buffer.cpp
               cuda/registered_image.cpp
               cuda/registration.cpp
               cuda/semaphores.cpp
               cuda/transfer_kernels.cu
  USES core kernel gl)
target_include_directories(lightwell_share SYSTEM PRIVATE ${LIGHTWELL_OPENCL_INCLUDE_DIR})
target_link_libraries(lightwell_share PRIVATE PkgConfig::epoxy nlohmann_json::nlohmann_json)
include(export/sources.cmake)
if(NOT LIGHTWELL_WITH_CUDA)
  target_sources(lightwell_share PRIVATE cuda/absent.cpp)
endif()
