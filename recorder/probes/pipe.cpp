// Pipes.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

bool offers_pipes(const ProbeContext& b) {
  return b.version() >= 300 ? b.number(CL_DEVICE_PIPE_SUPPORT) != 0 : b.version() >= 200;
}

cl_int offered_pipe(ProbeContext& b, cl_uint packet_size, cl_uint packets, cl_mem_flags flags = 0,
                    const cl_pipe_properties* list = nullptr) {
  require(offers_pipes(b));
  return b.made(b.cl.clCreatePipe(b.context(), flags, packet_size, packets, list, &b.code));
}

}  // namespace

std::vector<Probe> pipe_probes() {
  return {
      {Rule::pipe_unsupported,
       [](ProbeContext& b) {
         require(!offers_pipes(b));
         return b.made(b.cl.clCreatePipe(b.context(), 0, 4, 16, nullptr, &b.code));
       }},
      {Rule::pipe_zero_packet_size, [](ProbeContext& b) { return offered_pipe(b, 0, 16); }},
      {Rule::pipe_zero_packets, [](ProbeContext& b) { return offered_pipe(b, 4, 0); }},
      {Rule::pipe_over_packet_size,
       [](ProbeContext& b) {
         const auto most = static_cast<cl_uint>(b.number(CL_DEVICE_PIPE_MAX_PACKET_SIZE));
         require(most <= 1U << 26);
         return offered_pipe(b, most + 1, 1);
       }},
      {Rule::pipe_bad_flags,
       [](ProbeContext& b) { return offered_pipe(b, 4, 16, CL_MEM_READ_ONLY); }},
      {Rule::pipe_with_properties,
       [](ProbeContext& b) {
         const cl_pipe_properties list[] = {undefined_name, 1, 0};
         return offered_pipe(b, 4, 16, 0, list);
       }},
  };
}

}  // namespace clpersona::recorder
