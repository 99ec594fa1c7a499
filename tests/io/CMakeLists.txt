find_package(PNG REQUIRED)

lightwell_add_test(io SOURCES png_test.cpp LINKS lightwell::io PNG::PNG)
