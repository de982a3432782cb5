#include "mockicd/api/common/pointer_commands.hpp"

#include <cstring>

#include "mockicd/api/common/transfers.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {

void check_pointer_range(Submission& command, std::string_view name, const void* start,
                         std::size_t size) {
  if (start == nullptr)
    return command.skip_work_if_tolerated(Rule::svm_null_pointer, "{} is NULL", name);
  const auto allocation = find_shared_allocation(*command.queue.context, start);
  if (!allocation) return;
  const auto offset =
      static_cast<std::size_t>(static_cast<const std::byte*>(start) - allocation->start);
  if (saturating_add(offset, size) > allocation->size) {
    reject("outside-allocation", CL_INVALID_VALUE,
           "the offset of {} ({}) + size ({}) exceeds the allocation's size ({})", name, offset,
           size, allocation->size);
  }
}

cl_int submit_pointer_copy(Submission& command, cl_command_type type, cl_bool blocking, void* to,
                           const void* from, std::size_t size) {
  if (size == 0) apply_rule(Rule::svm_copy_zero_size, command, "size is 0");
  if (to == nullptr || from == nullptr) {
    apply_rule(Rule::svm_copy_null_pointer,
               command.with(details_if(to == nullptr, Detail::destination)), "{} is NULL",
               to == nullptr ? "dst_ptr" : "src_ptr");
    return command.submit(type, blocking);
  }
  check_pointer_range(command, "dst_ptr", to, size);
  check_pointer_range(command, "src_ptr", from, size);
  if (overlap({reinterpret_cast<std::uintptr_t>(to)}, {size},
              {reinterpret_cast<std::uintptr_t>(from)}, {size})) {
    apply_rule(Rule::svm_copy_overlap, command, "the source and the destination overlap");
  }
  command.use_pointers(to, from);
  return command.submit(type, blocking, [=] { std::memmove(to, from, size); });
}

cl_int submit_pointer_fill(Submission& command, cl_command_type type, std::string_view name,
                           void* to, const void* pattern, std::size_t pattern_size,
                           std::size_t size) {
  check_pointer_range(command, name, to, size);
  const std::string bytes = fill_pattern(command, pattern, pattern_size, size);
  if (size == 0) apply_rule(Rule::svm_fill_zero_size, command, "size is 0");
  if (pattern_size != 0 && reinterpret_cast<std::uintptr_t>(to) % pattern_size != 0) {
    apply_rule(Rule::svm_fill_misaligned, command, "{} is not aligned to pattern_size ({})", name,
               pattern_size);
  }
  command.use_pointers(to);
  return command.submit(type, CL_FALSE,
                        [=] { repeat_pattern(static_cast<std::byte*>(to), size, bytes); });
}

}  // namespace clpersona::mockicd
