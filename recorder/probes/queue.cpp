// Command queues.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

using QueueList = std::vector<cl_queue_properties>;

constexpr cl_queue_properties on_device_flags =
    CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

cl_int queue_with_flags(ProbeContext& b, cl_command_queue_properties flags) {
  return b.made(b.cl.clCreateCommandQueue(b.context(), b.device, flags, &b.code));
}

cl_command_queue create_queue(ProbeContext& b, QueueList list) {
  list.push_back(0);
  return b.cl.clCreateCommandQueueWithProperties(b.context(), b.device, list.data(), &b.code);
}

cl_int queue_with(ProbeContext& b, const QueueList& list) {
  require(b.version() >= 200);
  return b.made(create_queue(b, list));
}

bool offers_device_queues(const ProbeContext& b) {
  return b.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0;
}

cl_int one_device_queue_too_many(ProbeContext& b) {
  const std::uint64_t most = b.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES);
  require(most != 0 && most <= 1024);
  for (std::uint64_t count = 0; count < most; ++count) {
    b.prepare([&] { return queue_with(b, {CL_QUEUE_PROPERTIES, on_device_flags}); });
  }
  return queue_with(b, {CL_QUEUE_PROPERTIES, on_device_flags});
}

cl_int replace_default_queue(ProbeContext& b) {
  const bool replaceable = b.version() >= 300 ? (b.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                                                 CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0
                                              : b.version() >= 210;
  require(!replaceable);
  cl_command_queue queue = offers_device_queues(b) ? b.prepared([&] {
    return create_queue(b, {CL_QUEUE_PROPERTIES, on_device_flags});
  })
                                                   : b.queue();
  return b.cl.clSetDefaultDeviceCommandQueue(b.context(), b.device, queue);
}

}  // namespace

std::vector<Probe> queue_probes() {
  return {
      {Rule::queue_unknown_flag,
       [](ProbeContext& b) { return queue_with_flags(b, undefined_flag); }},
      {Rule::queue_out_of_order_unsupported,
       [](ProbeContext& b) {
         require((b.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0);
         return queue_with_flags(b, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
       }},
      {Rule::queue_properties_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 200);
         return b.made(create_queue(b, {}));
       }},
      {Rule::queue_unknown_property,
       [](ProbeContext& b) {
         return queue_with(b, {undefined_name, 1});
       }},
      {Rule::queue_repeated_property,
       [](ProbeContext& b) {
         return queue_with(b, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES,
                               CL_QUEUE_PROFILING_ENABLE});
       }},
      {Rule::queue_priority_unsupported,
       [](ProbeContext& b) {
         require(!b.has_extension("cl_khr_priority_hints"));
         return queue_with(b, {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_MED_KHR});
       }},
      {Rule::queue_throttle_unsupported,
       [](ProbeContext& b) {
         require(!b.has_extension("cl_khr_throttle_hints"));
         return queue_with(b, {CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_MED_KHR});
       }},
      {Rule::queue_size_on_host,
       [](ProbeContext& b) {
         return queue_with(b, {CL_QUEUE_SIZE, 16384});
       }},
      {Rule::queue_default_on_host,
       [](ProbeContext& b) {
         return queue_with(b, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT});
       }},
      {Rule::queue_on_device_unsupported,
       [](ProbeContext& b) {
         require(!offers_device_queues(b));
         return queue_with(b, {CL_QUEUE_PROPERTIES, on_device_flags});
       }},
      {Rule::queue_on_device_in_order,
       [](ProbeContext& b) {
         require(offers_device_queues(b));
         return queue_with(b, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE});
       }},
      {Rule::queue_on_device_over_size,
       [](ProbeContext& b) {
         const std::uint64_t most = b.number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
         require(offers_device_queues(b) && most < UINT32_MAX);
         return queue_with(b, {CL_QUEUE_PROPERTIES, on_device_flags, CL_QUEUE_SIZE, most + 1});
       }},
      {Rule::queue_on_device_over_count, one_device_queue_too_many},
      {Rule::queue_size_query_on_host,
       [](ProbeContext& b) {
         require(b.version() >= 200);
         return b.cl.clGetCommandQueueInfo(b.queue(), CL_QUEUE_SIZE, sizeof(cl_uint), b.host(),
                                           nullptr);
       }},
      {Rule::queue_set_default_unsupported, replace_default_queue},
      {Rule::queue_set_property,
       [](ProbeContext& b) {
         cl_command_queue_properties old = 0;
         return b.cl.clSetCommandQueueProperty(b.queue(), CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old);
       }},
  };
}

}  // namespace clpersona::recorder
