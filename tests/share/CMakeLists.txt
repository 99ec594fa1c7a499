set_property(DIRECTORY PROPERTY LABELS share)

find_package(glfw3 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cuda_sources CONFIGURE_DEPENDS cuda_*.cpp *.cu)
list(REMOVE_ITEM sources ${cuda_sources})
lightwell_add_test(
  share
  SOURCES ${sources}
  CUDA_SOURCES ${cuda_sources}
  LINKS lightwell::share PkgConfig::epoxy glfw
  FILTER -*/opencl_*:OpenCl*)
target_include_directories(test-share SYSTEM PRIVATE ${LIGHTWELL_OPENCL_INCLUDE_DIR})

# Near the least that OpenGL ES offers. In a process of its own, so that no call has been found for
# desktop OpenGL first, libepoxy aborts on any beyond it.
set(extensions
    OES_texture_border_clamp EXT_texture_border_clamp OES_copy_image EXT_copy_image
    EXT_texture_sRGB_decode EXT_texture_norm16 EXT_render_snorm EXT_buffer_storage
    OES_texture_float_linear)
list(JOIN extensions " -GL_" extensions)
lightwell_add_group(
  share-under-es-3.0
  COMMAND test-share --gtest_brief=1 --gtest_filter=es/*/cpu_*:Es.*:-*Persistently*
  ENVIRONMENT __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json
              CUDA_VISIBLE_DEVICES= MESA_GLES_VERSION_OVERRIDE=3.0
              "MESA_EXTENSION_OVERRIDE=-GL_${extensions}")

# OpenCL takes longer to start than most tests to run, so each back end's tests share a process.
foreach(back_end mapped pinned staged imported fences registered)
  lightwell_add_group(opencl.${back_end} COMMAND test-share --gtest_filter=*/opencl_${back_end}
                      LABELS opencl)
endforeach()
lightwell_add_group(opencl.own COMMAND test-share --gtest_filter=OpenCl* LABELS opencl)

if(LIGHTWELL_SANITIZERS MATCHES thread)
  lightwell_add_group(
    threads.rings
    COMMAND test-share --gtest_filter=RingThreads.*/cpu_*:*WithNoContext/cpu_*:GlTest.AContext*
    LABELS threads)
  lightwell_add_group(
    threads.share-groups
    COMMAND test-share --gtest_filter=Groups*/cpu_*:*InAnotherContext/cpu_*
    LABELS threads
    ENVIRONMENT TSAN_OPTIONS=halt_on_error=1:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/mesa.tsan)
endif()

lightwell_add_group(
  share-under-glx
  COMMAND xvfb-run --auto-servernum $<TARGET_FILE:test-share> --gtest_brief=1
          --gtest_filter=-*/cuda_*:*Cuda*:*/opencl_*:OpenCl*
  ENVIRONMENT LIGHTWELL_TEST_GLX=1)
