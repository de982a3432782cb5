#include "mockicd/core/context.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/properties.hpp"
#include "mockicd/api/platform.hpp"
#include "mockicd/observe/journal.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

constexpr ObjectQuery<Context> context_queries[] = {
    {CL_CONTEXT_REFERENCE_COUNT, 100, [](Context& it) { return bytes_of(it.references()); }},
    {CL_CONTEXT_DEVICES, 100, [](Context& it) { return device_list_bytes(it.devices); }},
    {CL_CONTEXT_PROPERTIES, 100, [](Context& it) { return bytes_of(it.properties); }},
    {CL_CONTEXT_NUM_DEVICES, 100,
     [](Context& it) { return bytes_of(static_cast<cl_uint>(it.devices.size())); }},
};

Platform* platform_property(const std::vector<cl_context_properties>& list) {
  for (std::size_t at = 0; at + 1 < list.size(); at += 2) {
    if (list[at] != CL_CONTEXT_PLATFORM) continue;
    return &from_handle<Platform>(reinterpret_cast<cl_platform_id>(list[at + 1]),
                                  "the value of CL_CONTEXT_PLATFORM");
  }
  return nullptr;
}

void read_context_properties(Context& context) {
  const Device& device = context.device();
  for_each_property(
      context.properties, device, Rule::context_repeated_property, [&](auto name, auto value) {
        if (name == CL_CONTEXT_INTEROP_USER_SYNC && device.api_version >= 120) {
          if (value == CL_FALSE || value == CL_TRUE) {
            return apply_rule(Rule::context_interop_sync,
                              RuleContext(device).with(details_if(value == CL_FALSE, Detail::zero)),
                              "properties contains CL_CONTEXT_INTEROP_USER_SYNC");
          }
          apply_rule(Rule::context_bad_interop_sync, device,
                     "CL_CONTEXT_INTEROP_USER_SYNC ({}) is neither CL_TRUE nor CL_FALSE", value);
        } else if (name != CL_CONTEXT_PLATFORM &&
                   check_extension_property(Place::context_property, name, device,
                                            Rule::context_unknown_property)) {
          if (name == CL_PRINTF_CALLBACK_ARM)
            context.printf_callback = reinterpret_cast<Context::PrintfCallback>(value);
          if (name == CL_PRINTF_BUFFERSIZE_ARM) context.printf_buffer_size = value;
        }
      });
}

cl_context make_context(const cl_context_properties* properties,
                        const std::vector<Device*>& devices, Context::Notify notify,
                        void* user_data) {
  const Ref<Context> context = create<Context>();
  context->properties = property_list(properties);
  const Platform* named = platform_property(context->properties);
  const Platform& platform = named != nullptr ? *named : devices.front()->platform;
  bool has_repeated_device = false;
  for (Device* device : devices) {
    const std::string_view name = device->profile.info.text(CL_DEVICE_NAME);
    if (&device->platform != &platform) {
      reject("other-platform", CL_INVALID_DEVICE,
             "the device \"{}\" does not belong to the context's platform", name);
    }
    if (device->answers[CL_DEVICE_AVAILABLE].ok() && device->number(CL_DEVICE_AVAILABLE) == 0) {
      reject("CL_DEVICE_AVAILABLE", CL_DEVICE_NOT_AVAILABLE,
             "CL_DEVICE_AVAILABLE of \"{}\" is false", name);
    }
    const bool is_repeated = std::ranges::count(context->devices, device, &Ref<Device>::get) != 0;
    has_repeated_device |= is_repeated;
    if (!is_repeated || device->has_lax_trait(Trait::repeated_devices_kept)) {
      context->devices.emplace_back(device);
    }
  }
  read_context_properties(*context);
  if (has_repeated_device)
    apply_rule(Rule::context_repeated_device, context->device(), "devices lists a device twice");
  if (notify == nullptr && user_data != nullptr) {
    apply_rule(Rule::context_user_data_without_callback, context->device(),
               "pfn_notify is NULL, but user_data is not");
  }
  for (Device* device : devices) journal().count_used_device(*device);
  context->notify = notify;
  context->notify_data = user_data;
  return context->retained_handle();
}

}  // namespace

CL_ENTRY cl_context CL_API_CALL clCreateContext(const cl_context_properties* properties,
                                                cl_uint num_devices, const cl_device_id* devices,
                                                Context::Notify pfn_notify, void* user_data,
                                                cl_int* errcode_ret) {
  return CL_CALL(properties, num_devices, devices, pfn_notify, user_data)(errcode_ret, [&] {
    if (devices == nullptr || num_devices == 0)
      reject("no-devices", CL_INVALID_VALUE, "devices is NULL or num_devices is 0");
    std::vector<Device*> members;
    for (cl_device_id handle : std::span(devices, num_devices)) {
      members.push_back(&from_handle<Device>(handle, "an element of devices"));
    }
    return make_context(properties, members, pfn_notify, user_data);
  });
}

CL_ENTRY cl_context CL_API_CALL clCreateContextFromType(const cl_context_properties* properties,
                                                        cl_device_type device_type,
                                                        Context::Notify pfn_notify, void* user_data,
                                                        cl_int* errcode_ret) {
  const auto body = [&](void*& context) {
    const Platform* named = platform_property(property_list(properties));
    const Platform& platform = named != nullptr ? *named : platform_or_first(nullptr);
    persona::DeviceList list = persona::devices_of_type(platform.profile, device_type);
    if (list.error == CL_INVALID_DEVICE_TYPE && !platform.devices.empty()) {
      const Device& device = *platform.devices.front();
      const Outcome outcome = outcome_of(Rule::context_unknown_device_type, device);
      // A driver may not know a type of a later version, and asking for one is no fault.
      if (device_type == CL_DEVICE_TYPE_CUSTOM && outcome.kind == Outcome::Kind::rejected) {
        return outcome.code;
      }
      apply_rule(Rule::context_unknown_device_type, device,
                 "device_type ({:#x}) is not a valid device type", device_type);
      list = {.positions = {0}};
    }
    // Like the same error of clGetDeviceIDs, this is an answer, not a finding.
    if (list.positions.empty()) return list.error != CL_SUCCESS ? list.error : CL_DEVICE_NOT_FOUND;
    std::vector<Device*> members;
    for (const std::size_t position : list.positions) {
      members.push_back(platform.devices.at(position).get());
    }
    context = make_context(properties, members, pfn_notify, user_data);
    return CL_SUCCESS;
  };
  return static_cast<cl_context>(
      CL_CALL(properties, device_type, pfn_notify, user_data).with_result(errcode_ret, body));
}

CL_ENTRY cl_int CL_API_CALL clRetainContext(cl_context context) {
  return CL_CALL(context)([&] { from_handle<Context>(context).retain(); });
}

CL_ENTRY cl_int CL_API_CALL clReleaseContext(cl_context context) {
  return CL_CALL(context)([&] { from_handle<Context>(context).release(); });
}

CL_ENTRY cl_int CL_API_CALL clGetContextInfo(cl_context context, cl_context_info param_name,
                                             size_t param_value_size, void* param_value,
                                             size_t* param_value_size_ret) {
  return CL_CALL(context, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& asked = from_handle<Context>(context);
    answer_query(context_queries, asked, asked.device(), param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clSetContextDestructorCallback(
    cl_context context, void(CL_CALLBACK* pfn_notify)(cl_context, void*), void* user_data) {
  return CL_CALL(context, pfn_notify, user_data)([&] {
    auto& watched = from_handle<Context>(context);
    const Device& device = watched.device();
    if (device.api_version < 300) {
      apply_rule(Rule::context_destructor_unsupported, device,
                 "this function needs OpenCL 3.0, and the platform is older");
    }
    if (pfn_notify == nullptr) {
      return apply_rule(Rule::context_destructor_null_callback, device, "pfn_notify is NULL");
    }
    watched.destructor_callbacks.add(watched.device(), [=] { pfn_notify(context, user_data); });
  });
}

}  // namespace clpersona::mockicd
