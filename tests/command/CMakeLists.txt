if(LIGHTWELL_BUILD_APPS)
  lightwell_add_pytests(command EXCEPT test_torch_files.py)
  lightwell_add_pytest(frameworks test_torch_files.py
                       ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/.deps/frameworks)
endif()
