// Devices and contexts.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

using PartitionList = std::vector<cl_device_partition_property>;

bool lists_scheme(const ProbeContext& b, cl_device_partition_property scheme) {
  return std::ranges::count(b.recorded.info.numbers(CL_DEVICE_PARTITION_PROPERTIES), scheme) != 0;
}

cl_device_partition_property compute_units(const ProbeContext& b) {
  return static_cast<cl_device_partition_property>(b.number(CL_DEVICE_MAX_COMPUTE_UNITS));
}

cl_int partition(ProbeContext& b, const PartitionList& list, cl_uint entries = 1024) {
  require(b.version() >= 120);
  cl_uint count = 0;
  auto* parts = reinterpret_cast<cl_device_id*>(b.host());
  return b.cl.clCreateSubDevices(b.device, list.data(), entries, parts, &count);
}

cl_int partition_as_listed(ProbeContext& b, const PartitionList& list, cl_uint entries = 1024) {
  require(lists_scheme(b, list[0]));
  return partition(b, list, entries);
}

bool offers_timers(const ProbeContext& b) {
  return b.platform.info.number(CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0;
}

cl_context_properties platform_property(const ProbeContext& b) {
  return reinterpret_cast<cl_context_properties>(b.platform_id);
}

cl_int context_with(ProbeContext& b, cl_context_properties name, cl_context_properties value) {
  const cl_context_properties list[] = {CL_CONTEXT_PLATFORM, platform_property(b), name, value, 0};
  return b.made(b.cl.clCreateContext(list, 1, &b.device, nullptr, nullptr, &b.code));
}

void CL_CALLBACK ignore_context(cl_context /*context*/, void* /*user_data*/) {}

}  // namespace

std::vector<Probe> device_probes() {
  return {
      {Rule::function_of_1_1_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 110);
         return b.made(b.cl.clCreateUserEvent(b.context(), &b.code));
       }},
      {Rule::function_of_1_2_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 120);
         return b.cl.clEnqueueMarkerWithWaitList(b.queue(), 0, nullptr, b.event());
       }},
      {Rule::device_ids_zero_entries,
       [](ProbeContext& b) {
         cl_device_id listed = nullptr;
         return b.cl.clGetDeviceIDs(b.platform_id, CL_DEVICE_TYPE_ALL, 0, &listed, nullptr);
       }},
      {Rule::device_ids_no_outputs,
       [](ProbeContext& b) {
         return b.cl.clGetDeviceIDs(b.platform_id, CL_DEVICE_TYPE_ALL, 1, nullptr, nullptr);
       }},
      {Rule::partition_unsupported,
       [](ProbeContext& b) {
         require(!lists_scheme(b, CL_DEVICE_PARTITION_EQUALLY));
         return partition(b, {CL_DEVICE_PARTITION_EQUALLY, 1, 0});
       }},
      {Rule::partition_unknown_scheme,
       [](ProbeContext& b) {
         require(b.recorded.info.number(CL_DEVICE_PARTITION_PROPERTIES) != 0);
         return partition(b, {undefined_name, 1, 0});
       }},
      {Rule::partition_equally_zero,
       [](ProbeContext& b) {
         return partition_as_listed(b, {CL_DEVICE_PARTITION_EQUALLY, 0, 0});
       }},
      {Rule::partition_equally_over_units,
       [](ProbeContext& b) {
         return partition_as_listed(b, {CL_DEVICE_PARTITION_EQUALLY, compute_units(b) + 1, 0});
       }},
      {Rule::partition_counts_over_units,
       [](ProbeContext& b) {
         require(b.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2);
         return partition_as_listed(b, {CL_DEVICE_PARTITION_BY_COUNTS, compute_units(b), 1,
                                        CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
       }},
      {Rule::partition_output_too_small,
       [](ProbeContext& b) {
         require(compute_units(b) >= 2);
         return partition_as_listed(b, {CL_DEVICE_PARTITION_EQUALLY, compute_units(b) / 2, 0}, 1);
       }},
      {Rule::timer_unsupported,
       [](ProbeContext& b) {
         require(!offers_timers(b));
         cl_ulong time = 0;
         return b.cl.clGetHostTimer(b.device, &time);
       }},
      {Rule::timer_null_output,
       [](ProbeContext& b) {
         require(offers_timers(b));
         return b.cl.clGetHostTimer(b.device, nullptr);
       }},

      {Rule::context_unknown_property,
       [](ProbeContext& b) { return context_with(b, undefined_name, 1); }},
      {Rule::context_repeated_property,
       [](ProbeContext& b) { return context_with(b, CL_CONTEXT_PLATFORM, platform_property(b)); }},
      {Rule::context_bad_interop_sync,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return context_with(b, CL_CONTEXT_INTEROP_USER_SYNC, 2);
       }},
      {Rule::context_user_data_without_callback,
       [](ProbeContext& b) {
         return b.made(b.cl.clCreateContext(nullptr, 1, &b.device, nullptr, b.host(), &b.code));
       }},
      {Rule::context_unknown_device_type,
       [](ProbeContext& b) {
         const cl_context_properties list[] = {CL_CONTEXT_PLATFORM, platform_property(b), 0};
         return b.made(
             b.cl.clCreateContextFromType(list, undefined_flag, nullptr, nullptr, &b.code));
       }},
      {Rule::context_destructor_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 300);
         return b.cl.clSetContextDestructorCallback(b.new_context(), ignore_context, nullptr);
       }},
      {Rule::context_destructor_null_callback,
       [](ProbeContext& b) {
         require(b.version() >= 300);
         return b.cl.clSetContextDestructorCallback(b.new_context(), nullptr, nullptr);
       }},
      {Rule::object_query_unknown,
       [](ProbeContext& b) {
         return b.cl.clGetContextInfo(b.context(), undefined_name, 64, b.host(), nullptr);
       }},
      {Trait::repeated_devices_kept,
       [](ProbeContext& b) {
         const cl_device_id twice[] = {b.device, b.device};
         cl_context context = b.prepared(
             [&] { return b.cl.clCreateContext(nullptr, 2, twice, nullptr, nullptr, &b.code); });
         return b.info<cl_uint>(b.cl.clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES) == 2;
       }},
  };
}

}  // namespace clpersona::recorder
