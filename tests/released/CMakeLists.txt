if(LIGHTWELL_SANITIZERS)
  return()
endif()

# libabigail reads the types from the debug information.
target_compile_options(lightwell_c PRIVATE -g)

set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib:${PROJECT_BINARY_DIR}/python
                LIGHTWELL_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
if(LIGHTWELL_WITH_CUDA)
  list(APPEND environment CUDACXX=${CMAKE_CUDA_COMPILER})
endif()
set(suites c examples)
if(LIGHTWELL_BUILD_APPS)
  list(APPEND suites commands)
endif()
if(LIGHTWELL_BUILD_PYTHON)
  list(APPEND suites signatures)
endif()
foreach(suite IN LISTS suites)
  lightwell_add_pytest(released test_${suite}.py ENVIRONMENT ${environment})
endforeach()
