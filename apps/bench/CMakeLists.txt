find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The program carries the Python baselines, so that it runs from anywhere.
file(READ baselines.py baselines)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS baselines.py)
file(CONFIGURE OUTPUT baselines.inc CONTENT "R\"python(@baselines@)python\"\n" @ONLY)

lightwell_add_program(
  lightwell-bench
  SOURCES cpu_frames.cpp cpu_points.cpp main.cpp opencl.cpp python.cpp report.cpp
  CUDA_SOURCES cuda_frames.cpp gl_frames.cpp gl_points.cpp kernels.cu point_kernels.cu points.cpp
               processes.cpp sharing.cpp usual_recipe.cpp vulkan.cpp
  LINKS lightwell::view CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::epoxy ${CMAKE_DL_LIBS})
target_include_directories(lightwell-bench SYSTEM PRIVATE ${LIGHTWELL_OPENCL_INCLUDE_DIR})
target_include_directories(lightwell-bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
if(TARGET example_vulkan_side)
  target_link_libraries(lightwell-bench PRIVATE example_vulkan_side)
endif()
# Each group has constants of its own by the same names.
set_target_properties(lightwell-bench PROPERTIES UNITY_BUILD OFF)
