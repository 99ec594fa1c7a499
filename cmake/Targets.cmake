# How every target of the project is compiled.

include(${CMAKE_CURRENT_LIST_DIR}/lightwell-cuda20.cmake)

function(lightwell_configure_target target)
  set_target_properties(
    ${target}
    PROPERTIES CXX_STANDARD 20
               CXX_STANDARD_REQUIRED ON
               CXX_EXTENSIONS OFF
               CUDA_STANDARD 20
               # The static runtime opens libcuda when first used, so no binary needs it to start.
               CUDA_RUNTIME_LIBRARY Static
               UNITY_BUILD ${LIGHTWELL_UNITY}
               UNITY_BUILD_BATCH_SIZE 0
               COMPILE_WARNING_AS_ERROR ${LIGHTWELL_WARNINGS_AS_ERRORS})
  target_compile_definitions(${target} PRIVATE LIGHTWELL_WITH_CUDA=$<BOOL:${LIGHTWELL_WITH_CUDA}>)
  # fmt 9 switches constexpr off for nvcc, and then does not compile as C++20.
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
  target_compile_options(
    ${target}
    PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
      # A parent project with no build type still gets fast pixel loops.
      "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:>>:-O3>"
      # Fused multiply-adds would make a result depend on the processor that computed it.
      "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
      "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
  if(LIGHTWELL_UNITY)
    # Both would mistake one file's private names for another's.
    target_compile_options(${target}
                           PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow;-Wno-subobject-linkage>")
  endif()
  if(LIGHTWELL_WITH_CUDA)
    target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
  if(LIGHTWELL_SANITIZERS)
    set(flags -fsanitize=${LIGHTWELL_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
    target_link_options(${target} PRIVATE ${flags})
  endif()
endfunction()

# lightwell_add_layer(NAME SOURCES file... [CUDA_SOURCES file...] [USES layer...])
# Makes the shared library lightwell::NAME. CUDA_SOURCES are left out of a build without CUDA.
function(lightwell_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;USES")
  set(target lightwell_${name})
  add_library(${target} SHARED ${arg_SOURCES})
  add_library(lightwell::${name} ALIAS ${target})
  if(LIGHTWELL_WITH_CUDA)
    target_sources(${target} PRIVATE ${arg_CUDA_SOURCES})
  endif()
  lightwell_configure_target(${target})
  # It rises with each release whose public structs have grown, so that a program that was linked
  # to an earlier one never loads these libraries.
  set(lightwell_cxx_abi 0.2)
  set_target_properties(
    ${target}
    PROPERTIES EXPORT_NAME ${name}
               OUTPUT_NAME lightwell-${name}
               VERSION ${lightwell_cxx_abi}
               SOVERSION ${lightwell_cxx_abi}
               VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(
    ${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_USES PREPEND lightwell::)
  list(TRANSFORM arg_USES REPLACE "^lightwell::kernel$" "$<BUILD_INTERFACE:lightwell::kernel>")
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE fmt::fmt)
  # Keeps our copy of the CUDA runtime, and so its last error, apart from the user's.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  if(NOT LIGHTWELL_SANITIZERS)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_property(GLOBAL APPEND PROPERTY LIGHTWELL_LAYERS ${target})
endfunction()

# lightwell_add_program(NAME SOURCES file... [CUDA_SOURCES file...] [LINKS target...])
function(lightwell_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;LINKS")
  add_executable(${name} ${arg_SOURCES})
  if(LIGHTWELL_WITH_CUDA)
    target_sources(${name} PRIVATE ${arg_CUDA_SOURCES})
  endif()
  lightwell_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINKS} fmt::fmt)
endfunction()
