lightwell_add_test(kernel SOURCES kernel_test.cpp LINKS lightwell::kernel)
