if(NOT LIGHTWELL_BUILD_APPS)
  return()
endif()

foreach(suite answers flow state arguments live remote)
  lightwell_add_pytest(
    soliton test_${suite}.py ENVIRONMENT LIGHTWELL_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                                         LIGHTWELL_SANITIZERS=${LIGHTWELL_SANITIZERS})
endforeach()
