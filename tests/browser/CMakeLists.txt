# The frame loop's own sources again, as one unit under ThreadSanitizer. They take the place of the
# libraries' copies, which saves a whole further build.
if(NOT LIGHTWELL_SANITIZERS)
  set(watched
      plot/data/mailbox.cpp plot/scene.cpp plot/data/source.cpp view/input/interaction.cpp
      view/remote/audience.cpp view/remote/relay.cpp view/remote/remote_frame.cpp
      view/remote/remote_sink.cpp view/live/viewer.cpp view/live/frame_loop.cpp
      view/input/overlay.cpp)
  list(TRANSFORM watched PREPEND ${PROJECT_SOURCE_DIR}/src/)
  lightwell_add_program(
    test-frame-loop
    SOURCES frame_loop_races.cpp ${watched}
    LINKS lightwell::view lightwell::kernel PkgConfig::epoxy)
  set_target_properties(test-frame-loop PROPERTIES UNITY_BUILD ON)
  target_include_directories(test-frame-loop PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(test-frame-loop PRIVATE -fsanitize=thread -Og -g1)
  target_link_options(test-frame-loop PRIVATE -fsanitize=thread)
  add_test(NAME browser.races COMMAND test-frame-loop)
  set_tests_properties(browser.races PROPERTIES LABELS browser TIMEOUT 120)
endif()

# The tests start many interpreters, each of which would compile NumPy and Jupyter afresh.
set(environment PYTHONDONTWRITEBYTECODE=0 PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/bytecode)
list(APPEND environment LIGHTWELL_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
     LIGHTWELL_SANITIZERS=${LIGHTWELL_SANITIZERS})
set(suites "")
if(LIGHTWELL_BUILD_APPS)
  list(APPEND suites safety show)
endif()
if(LIGHTWELL_BUILD_PYTHON)
  list(APPEND suites frames notebook page record)
  list(APPEND environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
foreach(suite IN LISTS suites)
  lightwell_add_pytest(browser test_${suite}.py ENVIRONMENT ${environment})
endforeach()
