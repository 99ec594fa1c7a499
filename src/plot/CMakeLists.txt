find_package(Freetype REQUIRED)
find_file(
  LIGHTWELL_FONT_FILE DejaVuSans.ttf
  PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
  DOC "The font that is built into the library" REQUIRED)

# Found, so that a new kind of plot is a new folder and nothing else.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)
lightwell_add_layer(plot SOURCES ${sources} CUDA_SOURCES ${cuda_sources} USES core)
target_link_libraries(lightwell_plot PRIVATE lightwell::kernel Freetype::Freetype)
# A frame calls many small functions for each panel, which could else not be inlined.
target_compile_options(lightwell_plot PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
# Nothing reads the floating-point exception flags, and without this no comparison vectorises.
target_compile_options(lightwell_plot PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>)
set_source_files_properties(
  decor/font.cpp PROPERTIES COMPILE_DEFINITIONS LIGHTWELL_FONT_FILE="${LIGHTWELL_FONT_FILE}"
                            OBJECT_DEPENDS ${LIGHTWELL_FONT_FILE})
