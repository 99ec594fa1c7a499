# Halves the time of the extra builds that the tests make. It is off otherwise: it hides missing
# includes, and GCC promises the same code only where a file has the header's own flags.

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(lightwell_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
lightwell_configure_target(lightwell_precompiled)
set_target_properties(lightwell_precompiled PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                       VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(lightwell_precompiled PRIVATE fmt::fmt)
target_precompile_headers(
  lightwell_precompiled PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map>
  <memory> <mutex> <optional> <span> <thread> <vector> <fmt/format.h>)
