find_package(CLI11 REQUIRED)

lightwell_add_program(
  lightwell_command
  SOURCES doctor.cpp main.cpp option_values.cpp paths.cpp plots.cpp show.cpp show_options.cpp
          stack.cpp watch.cpp
  LINKS lightwell::io lightwell::view CLI11::CLI11)
target_include_directories(lightwell_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(lightwell_command PROPERTIES OUTPUT_NAME lightwell)
