if(LIGHTWELL_SANITIZERS)
  return()
endif()

lightwell_add_program(test-outcomes SOURCES outcomes.cpp LINKS lightwell_test_support)
target_precompile_headers(test-outcomes REUSE_FROM lightwell_test_support)
lightwell_add_pytests(scripts ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
