find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/support/views.cmake)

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

if(LIGHTWELL_SANITIZERS MATCHES thread)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/kernel/parallel.cpp TARGET_DIRECTORY
                              lightwell_kernel PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(lightwell_kernel PRIVATE support/plain_threads.cpp)
  # Asio has fences, which the sanitizer passes over. That could add a report, but not hide one.
  target_compile_options(lightwell_view PRIVATE -Wno-tsan)
endif()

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
    PROPERTIES LABELS ${label} TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

# lightwell_add_group(NAME COMMAND word... [LABELS label...] [ENVIRONMENT name=value...])
# Runs many cases as one test, which counts as skipped only if the command exits with 77.
function(lightwell_add_group name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${arg_LABELS}"
                                          ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

# lightwell_add_pytest(LABEL FILE [NAME name] [OPTIONS pytest-option...]
#                      [ENVIRONMENT name=value...])
# Runs the pytest file as the test LABEL.NAME, which carries the ctest label LABEL.
function(lightwell_add_pytest label file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" NAME "OPTIONS;ENVIRONMENT")
  if(NOT arg_NAME)
    string(REGEX REPLACE "^test_|\\.py$" "" arg_NAME ${file})
  endif()
  lightwell_add_group(
    ${label}.${arg_NAME}
    COMMAND ${Python3_EXECUTABLE} -m pytest -q ${arg_OPTIONS} ${CMAKE_CURRENT_SOURCE_DIR}/${file}
    LABELS ${label}
    # The tests start many interpreters, each of which would compile NumPy and the rest afresh.
    ENVIRONMENT PYTHONDONTWRITEBYTECODE=0 PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/bytecode
                LIGHTWELL_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                LIGHTWELL_SANITIZERS=${LIGHTWELL_SANITIZERS} ${arg_ENVIRONMENT})
endfunction()

# lightwell_add_pytests(LABEL [EXCEPT file...] [OPTIONS ...] [ENVIRONMENT ...])
# Adds every pytest file of this folder, so that a new one cannot be forgotten.
function(lightwell_add_pytests label)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT;OPTIONS;ENVIRONMENT")
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  list(REMOVE_ITEM files ${arg_EXCEPT} "")
  foreach(file IN LISTS files)
    lightwell_add_pytest(${label} ${file} OPTIONS ${arg_OPTIONS} ENVIRONMENT ${arg_ENVIRONMENT})
  endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
