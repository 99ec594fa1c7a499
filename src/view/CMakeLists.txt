# Only GLFW's header is used here; the library is found at run time.
find_path(LIGHTWELL_GLFW_INCLUDE_DIR GLFW/glfw3.h REQUIRED)

lightwell_add_layer(
  view
  SOURCES arrows.cpp
          axes.cpp
          blitter.cpp
          figure.cpp
          frame_feed.cpp
          glfw.cpp
          histogram.cpp
          image.cpp
          interaction.cpp
          line.cpp
          native_window.cpp
          offscreen.cpp
          offscreen_state.cpp
          screenshot.cpp
          texture_sink.cpp
          viewer.cpp
          viewer_state.cpp
          scatter.cpp
          window.cpp
          window_overlay.cpp
          window_state.cpp
  USES core gl share plot io)
target_include_directories(lightwell_view SYSTEM PRIVATE ${LIGHTWELL_GLFW_INCLUDE_DIR})
target_link_libraries(lightwell_view PRIVATE PkgConfig::epoxy Threads::Threads ${CMAKE_DL_LIBS})
