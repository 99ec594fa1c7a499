lightwell_add_test(
  view
  SOURCES figure_test.cpp texture_sink_test.cpp viewer_test.cpp
  CUDA_SOURCES streams_test.cpp busy_kernels.cu
  LINKS lightwell::view PkgConfig::epoxy)

# One test that runs the whole program, as all of it shares one virtual display.
find_package(X11 REQUIRED)
lightwell_add_program(
  test-window
  SOURCES window_test.cpp screen.cpp
  LINKS lightwell_test_support lightwell::view X11::X11 PkgConfig::epoxy ${CMAKE_DL_LIBS})
set(on_a_display xvfb-run --auto-servernum "--server-args=-screen 0 1600x1200x24 -noreset")
add_test(NAME Windows.cpu COMMAND ${on_a_display} $<TARGET_FILE:test-window> --gtest_filter=-*/cuda)
add_test(NAME Windows.cuda COMMAND ${on_a_display} $<TARGET_FILE:test-window> --gtest_filter=*/cuda)
set_tests_properties(Windows.cpu Windows.cuda PROPERTIES LABELS window TIMEOUT 300)
set_tests_properties(Windows.cuda PROPERTIES SKIP_REGULAR_EXPRESSION "needs a GPU")

if(LIGHTWELL_BUILD_APPS)
  add_test(NAME Demo.Headless COMMAND ${CMAKE_COMMAND} -E env --unset=DISPLAY --unset=WAYLAND_DISPLAY
                                      $<TARGET_FILE:lightwell-demo> --seconds 0.2)
  add_test(NAME Demo.InAWindow COMMAND ${on_a_display} $<TARGET_FILE:lightwell-demo> --seconds 0.2)
  set(report "device: .*route: +(host_mapped|registered|imported|staged).*frame rate: [0-9]+ a")
  set_tests_properties(Demo.Headless PROPERTIES LABELS view PASS_REGULAR_EXPRESSION
                                                "${report}.*wrote: +lightwell-demo.png")
  set_tests_properties(Demo.InAWindow PROPERTIES LABELS window PASS_REGULAR_EXPRESSION "${report}"
                                                 FAIL_REGULAR_EXPRESSION "headless")
  set_property(TEST Demo.Headless Demo.InAWindow APPEND PROPERTY FAIL_REGULAR_EXPRESSION
                                                                 "Sanitizer|runtime error")
endif()
