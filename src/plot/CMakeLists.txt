find_package(Freetype REQUIRED)
find_file(
  LIGHTWELL_FONT_FILE DejaVuSans.ttf
  PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
  DOC "The font that is built into the library" REQUIRED)

lightwell_add_layer(
  plot
  SOURCES arrows/arrows_layer.cpp
          auto_limits.cpp
          color_mapping.cpp
          colormap.cpp
          coordinates.cpp
          decor/axis_marks.cpp
          decor/color_bar.cpp
          decor/decoration.cpp
          decor/font.cpp
          decor/legend.cpp
          decor/sketch.cpp
          histogram/flatten.cpp
          histogram/histogram_layer.cpp
          histogram/samples.cpp
          image/aggregate.cpp
          image/aggregate_host.cpp
          image/field_frame.cpp
          image/image_layer.cpp
          image/image_shape.cpp
          image/load_run.cpp
          image/percentiles.cpp
          image/placement.cpp
          image/shade.cpp
          line/line_layer.cpp
          line/trace_host.cpp
          line/tracer.cpp
          mailbox.cpp
          panel.cpp
          probe.cpp
          scatter/counter.cpp
          scatter/density.cpp
          scatter/markers.cpp
          scatter/scatter_layer.cpp
          scene.cpp
          snapshot.cpp
          source.cpp
          viewer_count.cpp
          words.cpp
  CUDA_SOURCES field_kernels.cu histogram/samples_cuda.cu image/aggregate_cuda.cu kernels.cu
               line/line_cuda.cu scatter/scatter_cuda.cu
  USES core)
target_link_libraries(lightwell_plot PRIVATE lightwell::kernel Freetype::Freetype)
# Nothing reads the floating-point exception flags, and without this no comparison vectorises.
target_compile_options(lightwell_plot PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>)
set_source_files_properties(
  decor/font.cpp PROPERTIES COMPILE_DEFINITIONS LIGHTWELL_FONT_FILE="${LIGHTWELL_FONT_FILE}"
                            OBJECT_DEPENDS ${LIGHTWELL_FONT_FILE})
