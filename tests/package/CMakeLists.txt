if(LIGHTWELL_SANITIZERS)
  return()
endif()

# Each public header must compile alone, with nothing but include/ on the path.
set(include_folder ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_folder} ${include_folder}/*.hpp)
add_library(lightwell_headers_alone OBJECT)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(lightwell_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
lightwell_configure_target(lightwell_headers_alone)
target_include_directories(lightwell_headers_alone PRIVATE ${include_folder})
