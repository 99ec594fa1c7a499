# Only GLFW's header is used here; the library is found at run time.
find_path(LIGHTWELL_GLFW_INCLUDE_DIR GLFW/glfw3.h REQUIRED)
find_path(LIGHTWELL_BOOST_INCLUDE_DIR boost/beast/version.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lightwell_add_layer(view SOURCES ${sources} USES core gl share plot io)
target_include_directories(lightwell_view SYSTEM PRIVATE ${LIGHTWELL_GLFW_INCLUDE_DIR}
                                                         ${LIGHTWELL_BOOST_INCLUDE_DIR})
target_link_libraries(lightwell_view PRIVATE lightwell::kernel PkgConfig::epoxy Threads::Threads
                                             ${CMAKE_DL_LIBS})

set(page ${CMAKE_CURRENT_SOURCE_DIR}/remote/page)
file(GLOB scripts CONFIGURE_DEPENDS ${page}/*.js)
set_source_files_properties(
  remote/page.cpp
  PROPERTIES COMPILE_DEFINITIONS LIGHTWELL_PAGE_FOLDER="${page}"
             OBJECT_DEPENDS "${scripts}")
# Beast only passes buffers to the system here. Optimising it, or checking its arithmetic, would
# double the time to compile it. Hidden, it stays apart from any Boost in the user's program.
set(beast_options -fvisibility=hidden -Og)
if(LIGHTWELL_SANITIZERS)
  list(APPEND beast_options -O0 -fno-sanitize=undefined)
endif()
set_source_files_properties(
  remote/web_server.cpp PROPERTIES COMPILE_OPTIONS "${beast_options}"
                                   COMPILE_DEFINITIONS BOOST_ASIO_DISABLE_VISIBILITY)
