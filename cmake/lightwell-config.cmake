# The libraries are shared and their headers are self-contained, so no other package is needed.
include("${CMAKE_CURRENT_LIST_DIR}/lightwell-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/lightwell-cuda20.cmake")

foreach(_lightwell_component IN LISTS lightwell_FIND_COMPONENTS)
  if(TARGET lightwell::${_lightwell_component})
    set(lightwell_${_lightwell_component}_FOUND TRUE)
  elseif(lightwell_FIND_REQUIRED_${_lightwell_component})
    set(lightwell_FOUND FALSE)
    set(lightwell_NOT_FOUND_MESSAGE "Lightwell has no component '${_lightwell_component}'")
  endif()
endforeach()
