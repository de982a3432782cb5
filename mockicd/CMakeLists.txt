clpersona_add_module(compiler
  compiler/binary.cpp
  compiler/cache.cpp
  compiler/clang.cpp
  compiler/compile.cpp
  compiler/ir_signature.cpp
  compiler/ir_text.cpp
  compiler/linker.cpp
  compiler/module.cpp
  compiler/options.cpp
  compiler/prelude.cpp
  compiler/spirv.cpp
  compiler/target.cpp
  compiler/toolchain.cpp
)
target_link_libraries(clpersona_compiler PUBLIC clpersona_persona)

# The runtime is compiled once, for the ICD and for the test kit.
add_library(clpersona_runtime OBJECT
  api/buffer.cpp
  api/buffer_commands.cpp
  api/context.cpp
  api/device.cpp
  api/dispatch.cpp
  api/event.cpp
  api/image.cpp
  api/image_commands.cpp
  api/image_formats.cpp
  api/info.cpp
  api/kernel.cpp
  api/kernel_arguments.cpp
  api/kernel_groups.cpp
  api/launch.cpp
  api/memory.cpp
  api/memory_flags.cpp
  api/native_kernel.cpp
  api/pipe.cpp
  api/platform.cpp
  api/pointer_commands.cpp
  api/program.cpp
  api/program_build.cpp
  api/queue.cpp
  api/range_checks.cpp
  api/sampler.cpp
  api/sub_device.cpp
  api/submission.cpp
  api/svm.cpp
  api/transfers.cpp
  api/unified_memory.cpp
  api/unmodelled.cpp
  core/arguments.cpp
  core/budget.cpp
  core/build.cpp
  core/call.cpp
  core/conduct.cpp
  core/context.cpp
  core/device.cpp
  core/faults.cpp
  core/journal.cpp
  core/kernel.cpp
  core/kernel_answers.cpp
  core/kernel_limits.cpp
  core/loader_start.cpp
  core/machine.cpp
  core/memory.cpp
  core/object.cpp
  core/pixels.cpp
  core/program.cpp
  core/queue.cpp
  core/range.cpp
  core/region.cpp
  core/rejection.cpp
  core/shared_memory.cpp
  core/storage.cpp
  core/trace.cpp
  core/watch.cpp
  executor/driver.cpp
  executor/driver_launch.cpp
  executor/driver_program.cpp
  executor/launch.cpp
  executor/portable_source.cpp
  executor/replay.cpp
)
clpersona_configure_target(clpersona_runtime)
target_link_libraries(clpersona_runtime PUBLIC clpersona_compiler)

add_library(clpersona_icd MODULE icd.cpp)
clpersona_configure_guest(clpersona_icd icd.map)
target_link_libraries(clpersona_icd PRIVATE clpersona_runtime)
