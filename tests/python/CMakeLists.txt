if(NOT LIGHTWELL_BUILD_PYTHON)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python)
lightwell_add_pytests(python EXCEPT test_wheel.py OPTIONS -m "not frameworks"
                      ENVIRONMENT PYTHONPATH=${package})
# In one process, as torch and JAX are slow to import.
lightwell_add_pytest(
  frameworks .
  NAME python
  OPTIONS -m frameworks --ignore=${CMAKE_CURRENT_SOURCE_DIR}/test_wheel.py
  ENVIRONMENT PYTHONPATH=${package}:${PROJECT_SOURCE_DIR}/.deps/frameworks)
lightwell_add_pytest(package test_wheel.py ENVIRONMENT LIGHTWELL_BUILD=${PROJECT_BINARY_DIR}
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
set_tests_properties(package.wheel PROPERTIES COST 100)
