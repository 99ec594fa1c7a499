pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
lightwell_add_layer(
  gl
  SOURCES binding.cpp
          context.cpp
          context_state.cpp
          egl.cpp
          gpu_identity.cpp
          guards.cpp
          headless.cpp
          object.cpp
          program.cpp
  USES core)
target_link_libraries(lightwell_gl PRIVATE PkgConfig::epoxy)
