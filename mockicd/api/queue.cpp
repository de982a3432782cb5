#include "mockicd/core/queue.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/properties.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr cl_command_queue_properties host_queue_flags = out_of_order | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_command_queue_properties device_queue_flags =
    CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

constexpr std::string_view queue_families = "cl_intel_command_queue_families";
constexpr cl_uint queue_family_name = 0x418C;
constexpr cl_uint queue_index_name = 0x418D;

/// An element of CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL.
struct QueueFamily {
  cl_command_queue_properties flags;
  cl_bitfield capabilities;  ///< 0 if it can do everything
  cl_uint count;
  std::array<char, 64> name;
};

std::vector<QueueFamily> families_of(const Device& device) {
  const persona::Answer& answer = device.answers[0x418B];
  std::vector<QueueFamily> families(answer.ok() ? answer.bytes.size() / sizeof(QueueFamily) : 0);
  answer.bytes.copy(reinterpret_cast<char*>(families.data()),
                    families.size() * sizeof(QueueFamily));
  return families;
}

void check_queue_family(const Device& device, const std::vector<cl_queue_properties>& list) {
  const auto family = find_property(list, queue_family_name);
  const auto index = find_property(list, queue_index_name);
  if ((!family && !index) || !device.has_extension(queue_families)) return;
  const std::vector<QueueFamily> families = families_of(device);
  if (!family || !index) {
    apply_rule(Rule::queue_family_invalid, device,
               "CL_QUEUE_FAMILY_INTEL and CL_QUEUE_INDEX_INTEL must be given together");
  } else if (*family >= families.size() || *index >= families[*family].count) {
    apply_rule(Rule::queue_family_invalid, device,
               "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL has no queue {} in family {}", *index,
               *family);
  }
}

std::string queue_family_bytes(Queue& queue) {
  const std::vector<QueueFamily> families = families_of(*queue.device);
  const auto general = std::ranges::find(families, 0U, &QueueFamily::capabilities);
  return bytes_of(static_cast<cl_uint>(
      find_property(queue.properties, queue_family_name)
          .value_or(general != families.end() ? general - families.begin() : 0)));
}

std::string queue_index_bytes(Queue& queue) {
  return bytes_of(
      static_cast<cl_uint>(find_property(queue.properties, queue_index_name).value_or(0)));
}

std::string queue_size_bytes(Queue& queue) {
  if (!queue.is_on_device()) {
    apply_rule(Rule::queue_size_query_on_host, *queue.device,
               "CL_QUEUE_SIZE is valid only for a device queue");
  }
  return bytes_of(queue.size);
}

Queue* default_device_queue(const Context& context, const Device& device) {
  const auto found = context.default_device_queues.find(&device);
  return found != context.default_device_queues.end() ? found->second : nullptr;
}

cl_command_queue_properties reported_flags(const Queue& queue) {
  const Device& device = *queue.device;
  const bool is_ignored = (queue.flags & CL_QUEUE_ON_DEVICE) == 0 &&
                          (device.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & out_of_order) == 0;
  return is_ignored && !device.has_trait(Trait::ignored_queue_flag_reported)
             ? queue.flags & ~out_of_order
             : queue.flags;
}

constexpr ObjectQuery<Queue> queue_queries[] = {
    {CL_QUEUE_CONTEXT, 100, [](Queue& it) { return handle_bytes(it.context.get()); }},
    {CL_QUEUE_DEVICE, 100, [](Queue& it) { return handle_bytes(it.device.get()); }},
    {CL_QUEUE_REFERENCE_COUNT, 100, [](Queue& it) { return bytes_of(it.references()); }},
    {CL_QUEUE_PROPERTIES, 100, [](Queue& it) { return bytes_of(reported_flags(it)); }},
    {CL_QUEUE_SIZE, 200, queue_size_bytes},
    {CL_QUEUE_DEVICE_DEFAULT, 210,
     [](Queue& it) { return handle_bytes(default_device_queue(*it.context, *it.device)); }},
    {CL_QUEUE_PROPERTIES_ARRAY, 300, [](Queue& it) { return bytes_of(it.properties); }},
    {queue_family_name, 100, queue_family_bytes, queue_families},
    {queue_index_name, 100, queue_index_bytes, queue_families},
};

void check_host_queue_flags(const Device& device, cl_command_queue_properties flags) {
  const cl_bitfield unknown =
      without_extension_flags(device, Place::queue_flag, flags & ~host_queue_flags);
  if (unknown != 0) {
    apply_rule(
        Rule::queue_unknown_flag,
        RuleContext(device).with(details_if((flags & device_queue_flags) != 0, Detail::on_device)),
        "properties contains {:#x}, which is not valid for a host queue", unknown);
  }
  if ((flags & out_of_order & ~device.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)) != 0) {
    apply_rule(Rule::queue_out_of_order_unsupported, device,
               "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES lacks CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  }
}

void check_device_queue(const Context& context, const Device& device,
                        cl_command_queue_properties flags, std::uint64_t size) {
  const std::uint64_t max_queues = device.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES);
  const std::uint64_t max_size = device.number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
  if (max_queues == 0) {
    return apply_rule(Rule::queue_on_device_unsupported, device,
                      "CL_DEVICE_MAX_ON_DEVICE_QUEUES is 0");
  }
  if ((flags & out_of_order) == 0) {
    apply_rule(Rule::queue_on_device_in_order, device,
               "CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  }
  if (size > max_size) {
    apply_rule(
        Rule::queue_on_device_over_size,
        RuleContext(device).resting_on(
            limit_guesses(device, {{CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, size}})),
        "{}", exceeds_limit("CL_QUEUE_SIZE", size, "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", max_size));
  }
  const auto others = std::ranges::count(context.device_queues, &device,
                                         [](Queue* queue) { return queue->device.get(); });
  if (static_cast<std::uint64_t>(others) >= max_queues) {
    apply_rule(Rule::queue_on_device_over_count,
               RuleContext(device).resting_on(
                   limit_guesses(device, {{CL_DEVICE_MAX_ON_DEVICE_QUEUES, max_queues + 1}})),
               "another device queue would exceed CL_DEVICE_MAX_ON_DEVICE_QUEUES ({})", max_queues);
  }
}

struct QueueRequest {
  cl_command_queue_properties flags = 0;
  std::optional<std::uint64_t> size;
  bool has_flags = false;
};

QueueRequest read_queue_properties(const Device& device,
                                   const std::vector<cl_queue_properties>& list) {
  QueueRequest request;
  for_each_property(list, device, Rule::queue_repeated_property, [&](auto name, auto value) {
    if (name == CL_QUEUE_PROPERTIES) {
      request.flags = value;
      request.has_flags = true;
    } else if (name == CL_QUEUE_SIZE) {
      request.size = value;
    } else {
      check_extension_property(Place::queue_property, name, device,
                               name == CL_QUEUE_PRIORITY_KHR   ? Rule::queue_priority_unsupported
                               : name == CL_QUEUE_THROTTLE_KHR ? Rule::queue_throttle_unsupported
                                                               : Rule::queue_unknown_property);
    }
  });
  check_queue_family(device, list);
  return request;
}

cl_command_queue make_queue(Context& context, Device& device,
                            const cl_queue_properties* properties) {
  std::vector<cl_queue_properties> list = property_list(properties);
  const auto [flags, asked_size, has_flags] = read_queue_properties(device, list);
  const bool is_default = (flags & device_queue_flags) == device_queue_flags;
  if (Queue* existing = default_device_queue(context, device); is_default && existing != nullptr) {
    return existing->retained_handle();
  }
  std::uint64_t size = 0;
  if ((flags & CL_QUEUE_ON_DEVICE) != 0) {
    size = asked_size.value_or(device.number(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
    check_device_queue(context, device, flags, size);
  } else {
    if (asked_size) {
      apply_rule(Rule::queue_size_on_host,
                 RuleContext(device).with(details_if(has_flags, Detail::with_flags)),
                 "CL_QUEUE_SIZE needs CL_QUEUE_ON_DEVICE");
    }
    if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0) {
      apply_rule(Rule::queue_default_on_host, device,
                 "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE");
    }
    check_host_queue_flags(device, flags & ~device_queue_flags);
  }
  const Ref<Queue> queue = create<Queue>(context, device, flags);
  if (list.size() > 1 || device.has_lax_trait(Trait::empty_queue_properties_reported))
    queue->properties = std::move(list);
  queue->size = static_cast<cl_uint>(size);
  if (is_default) context.default_device_queues[&device] = queue.get();
  return queue->retained_handle();
}

}  // namespace

CL_ENTRY cl_command_queue CL_API_CALL clCreateCommandQueue(cl_context context, cl_device_id device,
                                                           cl_command_queue_properties properties,
                                                           cl_int* errcode_ret) {
  return CL_CALL(context, device, properties)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    Device& target = owner.member(device);
    check_host_queue_flags(target, properties);
    const Ref<Queue> queue = create<Queue>(owner, target, properties & ~device_queue_flags);
    if (target.has_lax_trait(Trait::queue_flags_reported_as_list))
      queue->properties = {CL_QUEUE_PROPERTIES, properties, 0};
    return queue->retained_handle();
  });
}

CL_ENTRY cl_command_queue CL_API_CALL
clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                   const cl_queue_properties* properties, cl_int* errcode_ret) {
  return CL_CALL(context, device, properties)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    Device& target = owner.member(device);
    if (target.api_version < 200) {
      apply_rule(Rule::queue_properties_unsupported, target,
                 "this function needs OpenCL 2.0, and the platform is older");
    }
    return make_queue(owner, target, properties);
  });
}

CL_ENTRY cl_command_queue CL_API_CALL
clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                      const cl_queue_properties* properties, cl_int* errcode_ret) {
  return CL_CALL(context, device, properties)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    return make_queue(owner, owner.member(device), properties);
  });
}

CL_ENTRY cl_int CL_API_CALL clRetainCommandQueue(cl_command_queue command_queue) {
  return CL_CALL(command_queue)([&] { from_handle<Queue>(command_queue).retain(); });
}

CL_ENTRY cl_int CL_API_CALL clReleaseCommandQueue(cl_command_queue command_queue) {
  return CL_CALL(command_queue)([&] {
    const Ref<Queue> queue = &from_handle<Queue>(command_queue);
    queue->release();
    queue->flush();
  });
}

CL_ENTRY cl_int CL_API_CALL clGetCommandQueueInfo(cl_command_queue command_queue,
                                                  cl_command_queue_info param_name,
                                                  size_t param_value_size, void* param_value,
                                                  size_t* param_value_size_ret) {
  return CL_CALL(command_queue, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    auto& queue = from_handle<Queue>(command_queue);
    answer_query(queue_queries, queue, *queue.device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clSetCommandQueueProperty(cl_command_queue command_queue,
                                                      cl_command_queue_properties properties,
                                                      cl_bool enable,
                                                      cl_command_queue_properties* old_properties) {
  return CL_CALL(command_queue, properties, enable, old_properties)([&] {
    const Ref<Queue> queue = &host_queue(command_queue);
    apply_rule(Rule::queue_set_property, *queue->device, "only OpenCL 1.0 has this function");
    check_host_queue_flags(*queue->device, properties);
    if ((properties & out_of_order) != 0) queue->finish();
    if (old_properties != nullptr) *old_properties = queue->flags;
    const cl_command_queue_properties changed = properties & host_queue_flags;
    queue->flags = enable != CL_FALSE ? queue->flags | changed : queue->flags & ~changed;
  });
}

CL_ENTRY cl_int CL_API_CALL clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                                           cl_command_queue command_queue) {
  return CL_CALL(context, device, command_queue)([&] {
    auto& owner = from_handle<Context>(context);
    const Device& target = owner.member(device);
    const bool replaceable = target.answers[CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES].ok()
                                 ? (target.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                                    CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0
                                 : target.api_version >= 210;
    if (!replaceable) {
      return apply_rule(Rule::queue_set_default_unsupported, target,
                        "the device does not support a replaceable default device queue");
    }
    auto& queue = from_handle<Queue>(command_queue);
    if (!queue.is_on_device() || queue.device.get() != &target || queue.context.get() != &owner) {
      reject("not-device-queue", CL_INVALID_COMMAND_QUEUE,
             "command_queue is not a device queue of this device and context");
    }
    owner.default_device_queues[&target] = &queue;
  });
}

CL_ENTRY cl_int CL_API_CALL clFlush(cl_command_queue command_queue) {
  return CL_CALL(command_queue)([&] { Ref(&host_queue(command_queue))->flush(); });
}

CL_ENTRY cl_int CL_API_CALL clFinish(cl_command_queue command_queue) {
  return CL_CALL(command_queue)([&] { return host_queue(command_queue).finish(); });
}

}  // namespace clpersona::mockicd
