if(LIGHTWELL_SANITIZERS)
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/stand-in)
add_library(lightwell_stand_in_driver MODULE stand_in.cpp refusals.cpp)
lightwell_configure_target(lightwell_stand_in_driver)
target_include_directories(lightwell_stand_in_driver PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                             ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lightwell_stand_in_driver PRIVATE fmt::fmt)
set_target_properties(
  lightwell_stand_in_driver
  PROPERTIES OUTPUT_NAME cuda
             SUFFIX .so.1
             LIBRARY_OUTPUT_DIRECTORY ${folder}
             # One file's functions replace the other's.
             UNITY_BUILD OFF)
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK libcuda.so.1 ${folder}/libnvidia-ml.so.1 SYMBOLIC)

lightwell_describe_cuda(version architectures)
set(environment STAND_IN_FOLDER=${folder} BUILT_CUDA=${version} "BUILT_FOR=${architectures}"
                PYTHONPATH=${PROJECT_BINARY_DIR}/python)
if(LIGHTWELL_BUILD_APPS)
  lightwell_add_pytest(drivers test_doctor.py ENVIRONMENT ${environment})
endif()
if(LIGHTWELL_BUILD_PYTHON)
  lightwell_add_pytest(drivers test_show.py ENVIRONMENT ${environment})
endif()
