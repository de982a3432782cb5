clpersona_add_module(code
  code/encoding.cpp
  code/fused_products.cpp
  code/paired_remainders.cpp
  code/reciprocals.cpp
  code/type.cpp
)
target_link_libraries(clpersona_code PUBLIC clpersona_support)

clpersona_add_module(engine
  batch_run.cpp
  batch_waiting.cpp
  builtin_lookup.cpp
  draft.cpp
  draft_writer.cpp
  engine.cpp
  group_run.cpp
  launch_plan.cpp
  linked_code.cpp
  masking.cpp
  translate.cpp
  workers.cpp
  builtins/bit_functions.cpp
  builtins/casts.cpp
  builtins/common.cpp
  builtins/conversions.cpp
  builtins/floating_arithmetic.cpp
  builtins/geometric.cpp
  builtins/integer_division.cpp
  builtins/integer_functions.cpp
  builtins/math_call.cpp
  builtins/math_inline.cpp
  builtins/math_library.cpp
  builtins/memory.cpp
  builtins/operators.cpp
  builtins/out_of_range.cpp
  builtins/pointers.cpp
  builtins/printf.cpp
  builtins/printf_conversion.cpp
  builtins/relational.cpp
  builtins/vector_functions.cpp
  builtins/wide_integers.cpp
  builtins/work_items.cpp
  core/addresses.cpp
  core/batch.cpp
  core/emitter.cpp
  core/pages.cpp
  core/race_detector.cpp
  core/report.cpp
  core/value.cpp
  core/vectorised.cpp
  groups/async_copies.cpp
  groups/atomic_step.cpp
  groups/atomics.cpp
  groups/operation.cpp
  groups/sub_group.cpp
  groups/sub_group_ballots.cpp
  groups/sub_group_blocks.cpp
  groups/sub_group_shuffles.cpp
  groups/work_group.cpp
  images/channel_conversion.cpp
  images/image_queries.cpp
  images/image_reads.cpp
  images/image_writes.cpp
  images/pixel_format.cpp
  images/surface.cpp
  vendor/amd_assembly.cpp
  vendor/amd_builtins.cpp
  vendor/amd_integers.cpp
  vendor/amd_lanes.cpp
  vendor/assembly.cpp
  vendor/assembly_parser.cpp
  vendor/assembly_registers.cpp
  vendor/dot_products.cpp
  vendor/ptx_bits.cpp
  vendor/ptx_block.cpp
  vendor/ptx_data.cpp
  vendor/ptx_floats.cpp
  vendor/ptx_instruction.cpp
  vendor/ptx_integers.cpp
  vendor/ptx_memory.cpp
  vendor/ptx_warps.cpp
  vendor/wave.cpp
)
target_link_libraries(clpersona_engine PUBLIC clpersona_code)
# A kernel's arithmetic must round exactly where the engine says so, and sets no errno.
target_compile_options(clpersona_engine PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
# A unity build joins the files of each folder. builtins/ takes long to optimise, and in an included
# file GCC warns of the race detector's private types, so those stay apart.
set_target_properties(clpersona_engine PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources clpersona_engine SOURCES)
list(FILTER sources EXCLUDE REGEX "^builtins/|race_detector")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP engine_${folder})
endforeach()
