#include "lowered_code.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <span>

#include "mockicd/engine/engine.hpp"

namespace {

using namespace clpersona::mockicd::engine;

constexpr std::size_t argument_count = 6;
constexpr std::size_t buffer_size = 1024;
/// Larger ones are allowed, but would only try libFuzzer's limit on memory.
constexpr std::uint64_t max_variable_size = 1 << 12;

bool takes_pointer(const code::Kernel& kernel, std::size_t argument) {
  return std::ranges::any_of(kernel.fields, [&](const code::Field& field) {
    return field.argument == argument && field.kind == code::Field::Kind::region_of_bytes;
  });
}

void launch_kernel(Program& program, const code::Kernel& kernel, std::uint32_t sub_group_size) {
  Launch launch{.dimensions = 2,
                .global_size = {27, 2, 1},
                .local_size = {18, 2, 1},
                .sub_group_size = sub_group_size,
                .printf_buffer_size = 1 << 12,
                .step_limit = 1};
  // Each buffer is an allocation of its own, so that the sanitizer sees an access beside it.
  std::vector<std::vector<std::byte>> buffers(argument_count);
  for (std::size_t index = 0; index < argument_count; ++index) {
    for (std::size_t at = 0; at < buffer_size; ++at) {
      buffers[index].push_back(static_cast<std::byte>(at % 4 == 0 ? at / 4 : 0));
    }
    launch.allocations.push_back(
        {.host = buffers[index].data(),
         .size = buffer_size,
         .image = Image{CL_MEM_OBJECT_IMAGE2D, CL_RGBA, CL_UNORM_INT8, 4, {16, 16, 1}, 64, 1024}});
    launch.arguments.push_back(
        {.kind = takes_pointer(kernel, index) ? Argument::Kind::memory : Argument::Kind::value,
         .bytes = std::string("\3\0\0\0\0\0\0\0", 8),
         .allocation = index});
  }
  program.run(kernel.name, launch);
}

}  // namespace

void fuzz_lowered_code(std::string_view bytes) {
  const auto module = std::make_shared<const code::Module>(code::decode(bytes));
  for (const code::Variable& variable : module->variables) {
    if (variable.size > max_variable_size) return;
  }
  for (const bool is_strict : {false, true}) {
    Program program({module}, {.pointer_size = is_strict ? 4U : 8U, .is_strict = is_strict});
    for (const code::Kernel& kernel :
         std::span(module->kernels).first(std::min<std::size_t>(module->kernels.size(), 2))) {
      launch_kernel(program, kernel, is_strict ? 8 : 32);
    }
  }
}
