if(LIGHTWELL_BUILD_APPS)
  lightwell_add_pytests(examples)
endif()
