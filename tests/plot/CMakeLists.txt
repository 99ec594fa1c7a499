lightwell_add_test(
  plot
  SOURCES decoration_test.cpp image_property_test.cpp image_test.cpp
  LINKS lightwell::view lightwell::kernel)
