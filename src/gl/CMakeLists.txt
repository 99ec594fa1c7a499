pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
lightwell_add_layer(gl SOURCES ${sources} USES core)
target_link_libraries(lightwell_gl PRIVATE PkgConfig::epoxy)
