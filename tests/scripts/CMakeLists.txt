if(LIGHTWELL_SANITIZERS)
  return()
endif()

foreach(name layers setup summary tidy)
  lightwell_add_pytest(scripts test_${name}.py ENVIRONMENT
                       PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
endforeach()
