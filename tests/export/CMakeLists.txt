set_property(DIRECTORY PROPERTY LABELS share)

find_package(glfw3 REQUIRED)
lightwell_add_test(
  export
  SOURCES fixture.cpp export_test.cpp process_test.cpp stand_in_test.cpp validation_test.cpp
  LINKS lightwell::share PkgConfig::epoxy glfw)

lightwell_add_program(test-export-peer SOURCES peer.cpp LINKS lightwell::share PkgConfig::epoxy)
target_include_directories(test-export-peer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(test-export-peer PRIVATE -Og)
add_dependencies(test-export test-export-peer)

lightwell_add_program(test-export-c SOURCES c_abi_test.c
                      LINKS lightwell::c PkgConfig::epoxy Threads::Threads -l:libOpenCL.so.1)
target_include_directories(test-export-c SYSTEM PRIVATE ${LIGHTWELL_OPENCL_INCLUDE_DIR})
lightwell_add_program(test-export-c-sharing SOURCES c_sharing_test.c
                      LINKS lightwell::c PkgConfig::epoxy Threads::Threads)
foreach(program test-export-c test-export-c-sharing)
  target_compile_options(${program} PRIVATE -std=c99 -pedantic-errors -Wall -Wextra -Og)
  if(LIGHTWELL_WITH_CUDA)
    target_link_libraries(${program} PRIVATE CUDA::cudart_static)
  endif()
endforeach()
add_test(NAME export.c-sharing COMMAND test-export-c-sharing)
add_test(NAME export.c COMMAND test-export-c structs errors sharing textures figures points)
add_test(NAME export.c-opencl COMMAND test-export-c opencl)
set_tests_properties(export.c export.c-opencl export.c-sharing PROPERTIES LABELS export TIMEOUT 300)
lightwell_add_pytest(export test_library.py ENVIRONMENT LIGHTWELL_C_LIBRARY=$<TARGET_FILE:lightwell_c>)

# Where the system's Mesa is too old to have the interop interface, scripts/setup unpacks a newer.
set(newer_mesa ${PROJECT_SOURCE_DIR}/.deps/mesa/lib)
set(environment LD_LIBRARY_PATH=${newer_mesa} LIGHTWELL_TEST_NEW_MESA=1 CUDA_VISIBLE_DEVICES=
                __GLX_VENDOR_LIBRARY_NAME=mesa LIBGL_ALWAYS_SOFTWARE=1
                __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json)
set(command $<TARGET_FILE:test-export> --gtest_brief=1)
if(NOT EXISTS ${newer_mesa})
  set(command sh -c "echo scripts/setup has unpacked no newer Mesa && exit 77")
endif()
lightwell_add_group(
  export-on-newer-mesa
  COMMAND ${command} --gtest_filter=-Nvidia*
  LABELS export
  ENVIRONMENT ${environment})
lightwell_add_group(
  export-on-newer-mesa-under-glx
  COMMAND xvfb-run --auto-servernum ${command} --gtest_filter=RealMesa.*-*DmaBuf
  LABELS export
  ENVIRONMENT ${environment} LIGHTWELL_TEST_GLX=1)
