if(LIGHTWELL_BUILD_APPS)
  lightwell_add_pytest(examples test_examples.py
                       ENVIRONMENT LIGHTWELL_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
