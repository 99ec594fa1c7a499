find_package(PNG REQUIRED)

lightwell_add_layer(io SOURCES output_file.cpp png.cpp USES core)
target_link_libraries(lightwell_io PRIVATE PNG::PNG)
