#include "recorder/probes/probe_context.hpp"

#include "persona/model/capabilities.hpp"
#include "support/os/memory.hpp"

namespace clpersona::recorder {

ProbeContext::ProbeContext(Site& site)
    : cl(site.driver.cl),
      settings(site.settings),
      platform(site.platform),
      recorded(site.recorded),
      platform_id(site.driver.handle),
      device(site.device),
      site_(site) {}

int ProbeContext::version() const { return persona::opencl_version(recorded); }

bool ProbeContext::has_extension(std::string_view name) const {
  return persona::has_extension(recorded, name);
}

cl_context ProbeContext::create_context() {
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_id), 0};
  return cl.clCreateContext(properties, 1, &device, nullptr, nullptr, &code);
}

cl_context ProbeContext::context() {
  if (site_.context == nullptr) {
    prepare([&] {
      site_.context = create_context();
      return code;
    });
  }
  return site_.context;
}

cl_context ProbeContext::new_context() {
  return prepared([&] { return create_context(); });
}

cl_command_queue ProbeContext::queue() {
  if (queue_ == nullptr) queue_ = new_queue(0);
  return queue_;
}

cl_command_queue ProbeContext::new_queue(cl_command_queue_properties properties) {
  return prepared([&] { return cl.clCreateCommandQueue(context(), device, properties, &code); });
}

cl_mem ProbeContext::buffer(cl_mem_flags flags, std::size_t size) {
  return prepared([&] { return cl.clCreateBuffer(context(), flags, size, nullptr, &code); });
}

cl_event ProbeContext::user_event(cl_context owner) {
  require(version() >= 110);
  return prepared(
      [&] { return cl.clCreateUserEvent(owner != nullptr ? owner : context(), &code); });
}

std::byte* ProbeContext::host() {
  // Never given back: a driver may go on using it, and the worker is short-lived.
  if (host_ == nullptr) host_ = os::reserve_pages(std::size_t{1} << 20);
  return host_;
}

void ProbeContext::prepare(const std::function<cl_int()>& calls) {
  ++preparing_;
  site_.set_decisive(false);
  require(calls() == CL_SUCCESS);
  site_.set_decisive(--preparing_ == 0);
}

persona::Outcome ProbeContext::settle(persona::Outcome of_call) {
  if (of_call != persona::Outcome{} || queue_ == nullptr) return of_call;
  cl_int failure = cl.clFinish(queue_);
  for (; !events_.empty(); events_.pop_back()) {
    cl_event event = events_.back();
    if (event == nullptr) continue;
    cl_int status = CL_COMPLETE;
    cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < 0) failure = status;
    afterwards([this, event] { release(event); });
  }
  return persona::Outcome::of(failure, persona::Outcome::Stage::completion);
}

void ProbeContext::clean_up() {
  for (; !clean_ups_.empty(); clean_ups_.pop_back()) clean_ups_.back()();
}

}  // namespace clpersona::recorder
