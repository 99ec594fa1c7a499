lightwell_add_test(
  plot
  SOURCES arrows_test.cpp decoration_test.cpp field_test.cpp histogram_test.cpp
          image_property_test.cpp image_test.cpp line_test.cpp odd_values_test.cpp
          scatter_density_test.cpp scatter_test.cpp shrinking_test.cpp without_doubles_test.cpp
  LINKS lightwell::view lightwell::kernel)
