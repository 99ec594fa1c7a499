if(NOT LIGHTWELL_BUILD_APPS)
  return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(environment LIGHTWELL_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                LIGHTWELL_SANITIZERS=${LIGHTWELL_SANITIZERS} PYTHONDONTWRITEBYTECODE=1)

foreach(suite arguments bad_files colours doctor fields files images kinds output reductions window)
  add_test(NAME command.${suite} COMMAND ${Python3_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider
                                         ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
  set_tests_properties(command.${suite} PROPERTIES LABELS command TIMEOUT 600 ENVIRONMENT
                                                   "${environment}")
endforeach()
