set_property(DIRECTORY PROPERTY LABELS view)

lightwell_add_program(
  test-frame-loop
  SOURCES frame_loop_races.cpp
  LINKS lightwell::view lightwell::kernel PkgConfig::epoxy)
target_include_directories(test-frame-loop PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(test-frame-loop PRIVATE -Og)
add_test(NAME browser.races COMMAND test-frame-loop)
set_tests_properties(browser.races PROPERTIES LABELS browser TIMEOUT 120)

set(of_the_command test_safety.py test_show.py)
if(LIGHTWELL_BUILD_APPS)
  foreach(file IN LISTS of_the_command)
    lightwell_add_pytest(browser ${file} ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()
if(LIGHTWELL_BUILD_PYTHON)
  lightwell_add_pytests(browser EXCEPT ${of_the_command} test_colab.py test_list.py
                        ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  lightwell_add_pytest(frameworks test_colab.py ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
if(LIGHTWELL_BUILD_APPS AND LIGHTWELL_BUILD_PYTHON)
  lightwell_add_pytest(browser test_list.py ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
