#include "mockicd/api/common/pointer_commands.hpp"

#include <cstring>

#include "mockicd/api/common/transfers.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {

void check_pointer_range(const Submission& command, const void* start, std::size_t size) {
  if (start == nullptr) reject(CL_INVALID_VALUE, "the pointer is NULL");
  const auto allocation = find_shared_allocation(*command.queue.context, start);
  if (!allocation) return;
  const auto offset =
      static_cast<std::size_t>(static_cast<const std::byte*>(start) - allocation->start);
  if (saturating_add(offset, size) > allocation->size) {
    reject(CL_INVALID_VALUE, "{} bytes at {} end behind the allocation's {}", size, offset,
           allocation->size);
  }
}

cl_int submit_pointer_copy(Submission& command, cl_command_type type, cl_bool blocking, void* to,
                           const void* from, std::size_t size) {
  if (to == nullptr || from == nullptr) {
    apply_rule(Rule::svm_copy_null_pointer, command.device, "a pointer is NULL");
    return command.submit(type, blocking);
  }
  check_pointer_range(command, to, size);
  check_pointer_range(command, from, size);
  if (overlap({reinterpret_cast<std::uintptr_t>(to)}, {size},
              {reinterpret_cast<std::uintptr_t>(from)}, {size})) {
    apply_rule(Rule::svm_copy_overlap, command.device, "the source and the destination overlap");
  }
  const Context& context = *command.queue.context;
  return command.submit(
      type, blocking,
      [=, target = find_shared_allocation(context, to),
       source = find_shared_allocation(context, from)] { std::memmove(to, from, size); });
}

cl_int submit_pointer_fill(Submission& command, cl_command_type type, void* to, const void* pattern,
                           std::size_t pattern_size, std::size_t size) {
  check_pointer_range(command, to, size);
  const std::string bytes = fill_pattern(command, pattern, pattern_size, size);
  if (reinterpret_cast<std::uintptr_t>(to) % bytes.size() != 0) {
    apply_rule(Rule::svm_fill_misaligned, command.device,
               "the address is no multiple of the pattern's {} bytes", pattern_size);
  }
  return command.submit(type, CL_FALSE,
                        [=, target = find_shared_allocation(*command.queue.context, to)] {
                          repeat_pattern(static_cast<std::byte*>(to), size, bytes);
                        });
}

}  // namespace clpersona::mockicd
