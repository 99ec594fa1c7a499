file(GLOB sources CONFIGURE_DEPENDS *.cpp)
lightwell_add_test(plot SOURCES ${sources} LINKS lightwell::view lightwell::kernel)
