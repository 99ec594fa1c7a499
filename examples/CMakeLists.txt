find_package(glfw3 REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(imgui IMPORTED_TARGET imgui)

add_library(example_support STATIC kernels.cu stage.cpp)
lightwell_configure_target(example_support)
target_link_libraries(example_support PUBLIC lightwell::share lightwell::io PkgConfig::epoxy glfw)
if(LIGHTWELL_WITH_CUDA)
  target_compile_options(example_support PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
else()
  set_source_files_properties(kernels.cu PROPERTIES LANGUAGE CXX)
endif()

foreach(name camera particles ping_pong post_process simulation viewer)
  string(REPLACE _ - program example-${name})
  lightwell_add_program(${program} SOURCES ${name}.cpp LINKS example_support)
endforeach()

lightwell_add_program(example-gallery SOURCES gallery.cpp LINKS lightwell::view)

if(imgui_FOUND)
  lightwell_add_program(example-imgui-panel SOURCES imgui_panel.cpp
                        LINKS example_support lightwell::view PkgConfig::imgui ${CMAKE_DL_LIBS})
else()
  message(STATUS "Lightwell: found no Dear ImGui (libimgui-dev), so its example is left out")
endif()
