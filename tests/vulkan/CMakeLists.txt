set_property(DIRECTORY PROPERTY LABELS share)

if(NOT TARGET example_vulkan_side)
  lightwell_add_group(
    vulkan
    COMMAND sh -c "echo needs the examples, and the headers of libvulkan-dev && exit 77"
    LABELS vulkan)
  return()
endif()

# As one test, so that the validation layer can watch it.
lightwell_add_program(
  test-vulkan
  SOURCES fixture.cpp memory_test.cpp order_test.cpp timeline_test.cpp
  LINKS lightwell_test_support example_vulkan_side lightwell::view PkgConfig::epoxy)
target_precompile_headers(test-vulkan REUSE_FROM lightwell_test_support)
lightwell_add_group(vulkan.cpp COMMAND test-vulkan --gtest_brief=1 LABELS vulkan
                    ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
set_tests_properties(vulkan.cpp PROPERTIES FAIL_REGULAR_EXPRESSION "Validation Error")

# The Vulkan program of the tests in C and Python.
add_library(test-vulkan-peer SHARED peer.cpp)
lightwell_configure_target(test-vulkan-peer)
target_link_libraries(test-vulkan-peer PRIVATE example_vulkan_side Threads::Threads)

lightwell_add_program(test-vulkan-c SOURCES c_test.c LINKS lightwell::c test-vulkan-peer)
target_compile_options(test-vulkan-c PRIVATE -std=c99 -pedantic-errors -Wall -Wextra -Og)
lightwell_add_group(vulkan.c COMMAND test-vulkan-c LABELS vulkan)

if(LIGHTWELL_WITH_CUDA)
  target_link_libraries(test-vulkan PRIVATE CUDA::cudart_static)
endif()

lightwell_add_pytest(vulkan test_example.py)
if(LIGHTWELL_BUILD_PYTHON)
  lightwell_add_pytest(vulkan test_python.py ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
