# The part of the layer that exports and imports descriptors, and passes them between processes.
target_sources(
  lightwell_share
  PRIVATE export/device.cpp
          export/export.cpp
          export/foreign_buffer.cpp
          export/from_mesa.cpp
          export/gl_sync.cpp
          export/host_pages.cpp
          export/import_memory.cpp
          export/import_object.cpp
          export/in_place.cpp
          export/layout.cpp
          export/platform.cpp
          export/shadow.cpp
          export/subject.cpp
          export/system.cpp
          process/receiver.cpp
          process/sender.cpp
          process/socket.cpp)
if(LIGHTWELL_WITH_CUDA)
  target_sources(lightwell_share PRIVATE cuda/import.cpp cuda/pages.cpp)
endif()
