find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

add_library(lightwell_test_support STATIC support/devices.cpp support/main.cpp)
lightwell_configure_target(lightwell_test_support)
target_include_directories(lightwell_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                                                         ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lightwell_test_support PUBLIC lightwell::core GTest::gtest fmt::fmt)

# Compiling the tests takes far longer than running them. Each of these two halves that time.
target_compile_options(lightwell_test_support
                       PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-Og;-Wno-error=invalid-pch>")
target_precompile_headers(lightwell_test_support PRIVATE <filesystem> <functional> <random> <span>
                          <thread> <fmt/format.h> <gtest/gtest.h>)

# lightwell_add_test(LABEL SOURCES file... [CUDA_SOURCES file...] [LINKS target...]
#                    [FILTER gtest-filter])
# Makes the program test-LABEL, whose tests carry the ctest label LABEL.
function(lightwell_add_test label)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FILTER "SOURCES;CUDA_SOURCES;LINKS")
  lightwell_add_program(test-${label} SOURCES ${arg_SOURCES} CUDA_SOURCES ${arg_CUDA_SOURCES}
                        LINKS ${arg_LINKS})
  if(NOT arg_FILTER)
    set(arg_FILTER *)
  endif()
  target_link_libraries(test-${label} PRIVATE lightwell_test_support)
  target_precompile_headers(test-${label} REUSE_FROM lightwell_test_support)
  gtest_discover_tests(
    test-${label}
    TEST_FILTER ${arg_FILTER}
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES
    PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

# lightwell_add_pytest(LABEL FILE [ENVIRONMENT name=value...])
# Runs the pytest file as one test, which carries the ctest label LABEL.
function(lightwell_add_pytest label file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" ENVIRONMENT)
  string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
  add_test(NAME ${label}.${name} COMMAND Python3::Interpreter -m pytest -q -rs -p
                                         no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  # First, so that a suite may override it.
  list(PREPEND arg_ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(${label}.${name} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT
                                                   "${arg_ENVIRONMENT}")
endfunction()

foreach(folder core kernel gl share export plot io view browser command soliton examples package python scripts)
  add_subdirectory(${folder})
endforeach()
