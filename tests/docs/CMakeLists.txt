# They need no library of the build, so the sanitizers have nothing to add.
if(LIGHTWELL_SANITIZERS)
  return()
endif()

set(compilers CXX=${CMAKE_CXX_COMPILER})
if(LIGHTWELL_WITH_CUDA)
  list(APPEND compilers LIGHTWELL_NVCC=${CMAKE_CUDA_COMPILER})
endif()
lightwell_add_pytest(docs test_compile.py ENVIRONMENT ${compilers})
lightwell_add_pytest(docs test_site.py ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
