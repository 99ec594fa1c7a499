if(NOT LIGHTWELL_BUILD_PYTHON)
  return()
endif()

foreach(suite arrays docs export gl libraries opencl plots pycuda view)
  lightwell_add_pytest(python test_${suite}.py ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
                       PYTHONDONTWRITEBYTECODE=1)
endforeach()
lightwell_add_pytest(python test_wheel.py ENVIRONMENT LIGHTWELL_BUILD=${PROJECT_BINARY_DIR}
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(python.wheel PROPERTIES COST 100)
