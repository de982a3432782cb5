// cl_khr_semaphore: binary semaphores within one process.

#include <deque>
#include <set>

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/extension_names.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/submission.hpp"
#include "mockicd/api/ext/functions.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_uint semaphore_type_name = 0x203D;
constexpr cl_uint semaphore_devices_name = 0x2053;
/// CL_DEVICE_HANDLE_LIST_KHR, which version 0.9.0 used for the same list.
constexpr cl_uint early_semaphore_devices_name = 0x2051;
constexpr cl_uint binary_semaphore = 1;
constexpr cl_command_type semaphore_wait_command = 0x2042;
constexpr cl_command_type semaphore_signal_command = 0x2043;

/// The nth wait that is enqueued takes the nth signal.
class Semaphore final : public ContextObject<Kind::semaphore, SemaphoreHandle> {
 public:
  explicit Semaphore(Context& owner) : ContextObject(owner) {}

  bool is_signalled() const {
    return std::ranges::any_of(turns_, [](const Turn& turn) {
      return turn.signalled->status() == CL_COMPLETE && !(turn.wait && turn.wait->has_ended());
    });
  }

  void add_signal(Event& signal) {
    if (signals_ > waits_ && signal.status() == CL_COMPLETE &&
        turns_.back().signalled->status() == CL_COMPLETE) {
      Call::current().report_beside_success(
          "semaphore-signalled-twice",
          "a binary semaphore is signalled twice with no wait in between, which is undefined; "
          "here each signal ends one wait");
    }
    Ref(turn_at(signals_++).signalled)->end_after(signal);
  }

  /// Reserves the next signal, and returns the event that ends with it.
  Event& reserve_signal() { return *turn_at(waits_++).signalled; }

  /// The command that waits for a reserved signal.
  void add_wait(const Event& signalled, Event& wait) {
    for (Turn& turn : turns_) {
      if (turn.signalled.get() == &signalled) turn.wait = &wait;
    }
  }

  std::vector<cl_properties> properties;
  Ref<Device> device;

 private:
  struct Turn {
    Ref<Event> signalled;
    Ref<Event> wait;
  };

  Turn& turn_at(std::size_t number) {
    while (forgotten_ < std::min({number, signals_, waits_}) && turns_.front().wait &&
           turns_.front().wait->has_ended()) {
      turns_.pop_front();
      ++forgotten_;
    }
    if (number - forgotten_ == turns_.size()) turns_.push_back({create<Event>(*context), {}});
    return turns_.at(number - forgotten_);
  }

  std::deque<Turn> turns_;
  std::size_t forgotten_ = 0;
  std::size_t signals_ = 0;
  std::size_t waits_ = 0;
};

cl_uint devices_name_of(const Device& device) {
  return device.extension_version("cl_khr_semaphore") == CL_MAKE_VERSION(0, 9, 0)
             ? early_semaphore_devices_name
             : semaphore_devices_name;
}

/// Returns the end of the list of devices.
const cl_properties* read_semaphore_devices(Semaphore& semaphore, const cl_properties* list) {
  const Context& context = *semaphore.context;
  const cl_properties* end = list;
  while (*end != 0) ++end;
  if (end - list != 1) {
    apply_rule(end == list ? Rule::semaphore_no_device : Rule::semaphore_several_devices,
               context.device(), "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR has {} devices, and not 1",
               end - list);
  }
  if (end != list)
    semaphore.device =
        &context.member(reinterpret_cast<cl_device_id>(*list), "the device in sema_props");
  return end;
}

void read_semaphore_properties(Semaphore& semaphore, const cl_properties* list) {
  const Device& device = semaphore.context->device();
  if (list == nullptr) reject("null-properties", CL_INVALID_VALUE, "sema_props is NULL");
  std::set<cl_properties> names;
  const cl_properties* next = list;
  for (; *next != 0; ++next) {
    const cl_properties name = *next++;
    if (!names.insert(name).second) {
      apply_rule(Rule::semaphore_repeated_property, device, "sema_props contains {:#x} twice",
                 name);
    }
    if (name == devices_name_of(device)) {
      next = read_semaphore_devices(semaphore, next);
    } else if (name != semaphore_type_name) {
      check_extension_property(Place::semaphore_property, name, device,
                               Rule::semaphore_unknown_property);
    } else if (*next != binary_semaphore) {
      apply_rule(Rule::semaphore_unknown_type, device,
                 "CL_SEMAPHORE_TYPE_KHR ({:#x}) is not CL_SEMAPHORE_TYPE_BINARY_KHR", *next);
    }
  }
  semaphore.properties.assign(list, next + 1);
  if (!names.contains(semaphore_type_name)) {
    apply_rule(Rule::semaphore_type_missing, device, "sema_props lacks CL_SEMAPHORE_TYPE_KHR");
  }
  if (!semaphore.device && semaphore.context->devices.size() > 1) {
    reject("no-device-list", CL_INVALID_PROPERTY,
           "the context has several devices, and sema_props lacks "
           "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR");
  }
  if (!semaphore.device) semaphore.device = &semaphore.context->device();
}

std::vector<Ref<Semaphore>> semaphores_for(Submission& command, cl_uint count,
                                           const SemaphoreHandle* handles) {
  if (count == 0 || handles == nullptr)
    reject("no-semaphores", CL_INVALID_VALUE, "sema_objects is NULL or num_sema_objects is 0");
  std::vector<Ref<Semaphore>> semaphores;
  for (SemaphoreHandle handle : std::span(handles, count)) {
    auto& semaphore = from_handle<Semaphore>(handle, "an element of sema_objects");
    if (semaphore.context != command.queue.context) {
      apply_rule(Rule::semaphore_of_other_context, command,
                 "a semaphore belongs to another context than command_queue");
    } else if (&semaphore.device->root() != &command.device.root()) {
      reject("other-device", CL_INVALID_COMMAND_QUEUE,
             "a semaphore belongs to another device than command_queue");
    }
    if (std::ranges::count(semaphores, &semaphore, &Ref<Semaphore>::get) == 0)
      semaphores.emplace_back(&semaphore);
  }
  command.end_checks();
  return semaphores;
}

std::string payload_bytes(Semaphore& semaphore) {
  const bool is_reported = semaphore.device->has_lax_trait(Trait::semaphore_payload_reported);
  return bytes_of<cl_ulong>(is_reported && semaphore.is_signalled() ? 1 : 0);
}

/// No semaphore of the mock can be exported, so the answer is `size` bytes of zeros.
template <std::size_t size>
std::string export_bytes(Semaphore& semaphore) {
  if (!semaphore.device->has_lax_trait(Trait::semaphore_export_reported)) {
    leave_unanswered(CL_INVALID_VALUE,
                     "the driver does not say whether a semaphore can be exported");
  }
  return bytes_of(std::vector<char>(size));
}

constexpr ObjectQuery<Semaphore> semaphore_queries[] = {
    {0x2039, 100, [](Semaphore& it) { return handle_bytes(it.context.get()); }},
    {0x203A, 100, [](Semaphore& it) { return bytes_of(it.references()); }},
    {0x203B, 100, [](Semaphore& it) { return bytes_of(it.properties); }},
    {0x203C, 100, payload_bytes},
    {semaphore_type_name, 100, [](Semaphore&) { return bytes_of(binary_semaphore); }},
    {semaphore_devices_name, 100, [](Semaphore& it) { return handle_bytes(it.device.get()); }},
    // The types of handle that it exports, and whether there are any.
    {0x203F, 100, export_bytes<0>, "cl_khr_external_semaphore"},
    {0x2054, 100, export_bytes<sizeof(cl_bool)>, "cl_khr_external_semaphore"},
};

SemaphoreHandle CL_API_CALL clCreateSemaphoreWithPropertiesKHR(cl_context context,
                                                               const cl_properties* sema_props,
                                                               cl_int* errcode_ret) {
  return CL_CALL(context, sema_props)(errcode_ret, [&] {
    const Ref<Semaphore> semaphore = create<Semaphore>(from_handle<Context>(context));
    read_semaphore_properties(*semaphore, sema_props);
    return semaphore->retained_handle();
  });
}

cl_int CL_API_CALL clRetainSemaphoreKHR(SemaphoreHandle sema_object) {
  return CL_CALL(sema_object)([&] { from_handle<Semaphore>(sema_object).retain(); });
}

cl_int CL_API_CALL clReleaseSemaphoreKHR(SemaphoreHandle sema_object) {
  return CL_CALL(sema_object)([&] { from_handle<Semaphore>(sema_object).release(); });
}

cl_int CL_API_CALL clGetSemaphoreInfoKHR(SemaphoreHandle sema_object, cl_uint param_name,
                                         size_t param_value_size, void* param_value,
                                         size_t* param_value_size_ret) {
  return CL_CALL(sema_object, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& asked = from_handle<Semaphore>(sema_object);
    answer_query(semaphore_queries, asked, *asked.device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

cl_int CL_API_CALL clEnqueueSignalSemaphoresKHR(cl_command_queue command_queue,
                                                cl_uint num_sema_objects,
                                                const SemaphoreHandle* sema_objects,
                                                const cl_ulong* sema_payload_list,
                                                cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, num_sema_objects, sema_objects, sema_payload_list,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const auto semaphores = semaphores_for(command, num_sema_objects, sema_objects);
    const Ref<Event> signal = command.submit_for_event(semaphore_signal_command);
    for (const Ref<Semaphore>& semaphore : semaphores) semaphore->add_signal(*signal);
  });
}

cl_int CL_API_CALL clEnqueueWaitSemaphoresKHR(cl_command_queue command_queue,
                                              cl_uint num_sema_objects,
                                              const SemaphoreHandle* sema_objects,
                                              const cl_ulong* sema_payload_list,
                                              cl_uint num_events_in_wait_list,
                                              const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, num_sema_objects, sema_objects, sema_payload_list,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const auto semaphores = semaphores_for(command, num_sema_objects, sema_objects);
    std::vector<Ref<Event>> signals;
    for (const Ref<Semaphore>& semaphore : semaphores) {
      command.wait_for(*signals.emplace_back(&semaphore->reserve_signal()));
    }
    const Ref<Event> wait = command.submit_for_event(semaphore_wait_command);
    for (std::size_t at = 0; at < semaphores.size(); ++at) {
      semaphores[at]->add_wait(*signals[at], *wait);
    }
  });
}

}  // namespace

std::vector<NamedFunction> semaphore_functions() {
  return {NAMED_FUNCTION(clCreateSemaphoreWithPropertiesKHR),
          NAMED_FUNCTION(clRetainSemaphoreKHR),
          NAMED_FUNCTION(clReleaseSemaphoreKHR),
          NAMED_FUNCTION(clGetSemaphoreInfoKHR),
          NAMED_FUNCTION(clEnqueueSignalSemaphoresKHR),
          NAMED_FUNCTION(clEnqueueWaitSemaphoresKHR)};
}

}  // namespace clpersona::mockicd
