#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/memory_flags.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_mem_flags pipe_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

constexpr ObjectQuery<Memory> pipe_queries[] = {
    {CL_PIPE_PACKET_SIZE, 200, [](Memory& it) { return bytes_of(it.pipe.packet_size); }},
    {CL_PIPE_MAX_PACKETS, 200, [](Memory& it) { return bytes_of(it.pipe.max_packets); }},
    {CL_PIPE_PROPERTIES, 300, [](Memory& it) { return bytes_of(it.properties); }},
};

/// OpenCL 2.x has no CL_DEVICE_PIPE_SUPPORT, so there the packet size decides.
bool offers_pipes(const Context& context) {
  return context.device().answers[CL_DEVICE_PIPE_SUPPORT].ok()
             ? context.greatest_answer(CL_DEVICE_PIPE_SUPPORT) != 0
             : context.greatest_answer(CL_DEVICE_PIPE_MAX_PACKET_SIZE) != 0;
}

}  // namespace

CL_ENTRY cl_mem CL_API_CALL clCreatePipe(cl_context context, cl_mem_flags flags,
                                         cl_uint pipe_packet_size, cl_uint pipe_max_packets,
                                         const cl_pipe_properties* properties,
                                         cl_int* errcode_ret) {
  return CL_CALL(context, flags, pipe_packet_size, pipe_max_packets,
                 properties)(errcode_ret, [&](DeferredErrorSlot& deferred) {
    auto& owner = from_handle<Context>(context);
    const RuleContext rules{owner.device(), &deferred};
    const std::uint64_t limit = owner.greatest_answer(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    if (!offers_pipes(owner)) {
      Guesses guesses = answer_guess(rules.device, CL_DEVICE_PIPE_MAX_PACKET_SIZE, "");
      // Two answers would have to change, so the setting names the rule.
      for (Guess& guess : guesses)
        guess.setting.replace(guess.setting.find(guess.fact), guess.fact.size(),
                              "pipe_unsupported=accepted");
      apply_rule(Rule::pipe_unsupported, rules.resting_on(guesses),
                 "the device does not support pipes");
    } else if (pipe_packet_size > limit) {
      apply_rule(Rule::pipe_over_packet_size,
                 rules.resting_on(limit_guesses(
                     rules.device, {{CL_DEVICE_PIPE_MAX_PACKET_SIZE, pipe_packet_size}})),
                 "{}",
                 exceeds_limit("pipe_packet_size", pipe_packet_size,
                               "CL_DEVICE_PIPE_MAX_PACKET_SIZE", limit));
    }
    if ((flags & ~pipe_flags) != 0) {
      apply_rule(Rule::pipe_bad_flags, rules, "flags contains {}, which is not valid for a pipe",
                 mem_flags_text(flags & ~pipe_flags));
    }
    if (flags == pipe_flags)
      apply_rule(Rule::pipe_default_flags_given, rules, "flags is {}", mem_flags_text(flags));
    if (properties != nullptr && *properties != 0) {
      apply_rule(Rule::pipe_with_properties, rules, "properties is not empty");
    }
    if (pipe_packet_size == 0)
      apply_rule(Rule::pipe_zero_packet_size, rules, "pipe_packet_size is 0");
    if (pipe_max_packets == 0) apply_rule(Rule::pipe_zero_packets, rules, "pipe_max_packets is 0");
    const Ref<Memory> pipe =
        create<Memory>(owner, CL_MEM_OBJECT_PIPE, flags != 0 ? flags : pipe_flags,
                       std::size_t{pipe_packet_size} * pipe_max_packets);
    pipe->pipe = {pipe_packet_size, pipe_max_packets};
    if (properties != nullptr) pipe->properties = {0};
    pipe->finish_creation(deferred, nullptr, {});
    return pipe->retained_handle();
  });
}

CL_ENTRY cl_int CL_API_CALL clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name,
                                          size_t param_value_size, void* param_value,
                                          size_t* param_value_size_ret) {
  return CL_CALL(pipe, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& memory = from_handle<Memory>(pipe);
    if (memory.type != CL_MEM_OBJECT_PIPE)
      reject("not-pipe", CL_INVALID_MEM_OBJECT, "pipe is a buffer or an image, not a pipe");
    answer_query(pipe_queries, memory, memory.context->device(), param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

}  // namespace clpersona::mockicd
