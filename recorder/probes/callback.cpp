// The threads on which a driver calls the application's functions.

#include <atomic>
#include <thread>

#include "recorder/probes/programs.hpp"

namespace clpersona::recorder {
namespace {

/// Never destroyed, because a driver may call back after the probe has given up.
class ThreadWitness {
 public:
  static ThreadWitness* make() { return new ThreadWitness; }

  static void note(void* witness) {
    auto& self = *static_cast<ThreadWitness*>(witness);
    self.is_other_thread_ = std::this_thread::get_id() == self.caller_ ? 0 : 1;
  }

  void wait() const {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    while (is_other_thread_ < 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  /// The probe does not apply if the driver does not call back.
  bool saw_other_thread() const {
    wait();
    require(is_other_thread_ >= 0);
    return is_other_thread_ == 1;
  }

 private:
  const std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<int> is_other_thread_ = -1;
};

/// `Ignored` are the parameters before user_data.
template <class... Ignored>
struct Witnessing {
  static void CL_CALLBACK callback(Ignored... /*arguments*/, void* witness) {
    ThreadWitness::note(witness);
  }
};

const ThreadWitness& watch_event(ProbeContext& probe, cl_event event) {
  require(probe.version() >= 110);
  ThreadWitness* witness = ThreadWitness::make();
  probe.set_up([&] {
    return probe.cl.clSetEventCallback(event, CL_COMPLETE, Witnessing<cl_event, cl_int>::callback,
                                       witness);
  });
  return *witness;
}

void complete_user_event(ProbeContext& probe, cl_event event) {
  probe.set_up([&] { return probe.cl.clSetUserEventStatus(event, CL_COMPLETE); });
}

void finish_queue(ProbeContext& probe) {
  probe.set_up([&] { return probe.cl.clFinish(probe.queue()); });
}

/// A simulator completes a command at once, so the calling thread proves nothing there.
bool unless_simulator_hides_it(const ProbeContext& probe, bool is_on_own_thread) {
  require(is_on_own_thread || !probe.settings.simulated);
  return is_on_own_thread;
}

/// The user event keeps the command from ending before its callback is set.
bool calls_back_on_own_thread(ProbeContext& probe,
                              const std::function<cl_event(cl_event)>& enqueue) {
  cl_event gate = probe.user_event();
  const ThreadWitness& witness = watch_event(probe, enqueue(gate));
  complete_user_event(probe, gate);
  probe.set_up([&] { return probe.cl.clFlush(probe.queue()); });
  // A thread that waits in clFinish may do the driver's work itself.
  witness.wait();
  finish_queue(probe);
  return witness.saw_other_thread();
}

/// A driver may do a small write on the calling thread, and still run kernels on its own.
bool probe_command_callback(ProbeContext& probe) {
  const auto write = [&](cl_event gate) { return enqueued_write(probe, probe.queue(), gate); };
  const auto launch_task = [&](cl_event gate) {
    cl_kernel kernel = common_kernel(probe, "plain");
    return probe.create([&] {
      cl_event event = nullptr;
      probe.errcode = probe.cl.clEnqueueTask(probe.queue(), kernel, 1, &gate, &event);
      return event;
    });
  };
  bool is_on_own_thread = calls_back_on_own_thread(probe, write);
  try {
    is_on_own_thread = is_on_own_thread || calls_back_on_own_thread(probe, launch_task);
  } catch (const NotApplicable&) {
    // The device runs no kernel, so the write decides.
  }
  return unless_simulator_hides_it(probe, is_on_own_thread);
}

bool probe_ended_event_callback(ProbeContext& probe) {
  cl_event event = completed_write(probe);
  // A driver's thread may still be busy with the event when clFinish returns.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return watch_event(probe, event).saw_other_thread();
}

/// A callback that lasts until the probe lets it go, or until it is clear that the probe is waiting
/// for it. Never destroyed, like a ThreadWitness.
struct SlowCallback {
  static void CL_CALLBACK run(cl_event /*event*/, cl_int /*status*/, void* data) {
    auto& self = *static_cast<SlowCallback*>(data);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1200);
    while (!self.may_return && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    self.has_returned = true;
  }

  std::atomic<bool> may_return = false;
  std::atomic<bool> has_returned = false;
};

bool finish_waits(ProbeContext& probe, bool with_later_command) {
  auto* callback = new SlowCallback;
  probe.on_clean_up([callback] { callback->may_return = true; });
  cl_event gate = probe.user_event();
  cl_event event = enqueued_write(probe, probe.queue(), gate);
  if (with_later_command) enqueued_write(probe, probe.queue());
  probe.set_up(
      [&] { return probe.cl.clSetEventCallback(event, CL_COMPLETE, SlowCallback::run, callback); });
  complete_user_event(probe, gate);
  finish_queue(probe);
  const bool has_waited = callback->has_returned;
  callback->may_return = true;
  return has_waited;
}

/// PoCL misses the callback of the last command if that has just ended, and rusticl may miss an
/// earlier command's. A program can rely on either most of the time.
bool probe_finish_after_callback(ProbeContext& probe) {
  return finish_waits(probe, true) || finish_waits(probe, false);
}

bool probe_user_event_callback(ProbeContext& probe) {
  cl_event event = probe.user_event();
  const ThreadWitness& witness = watch_event(probe, event);
  complete_user_event(probe, event);
  return witness.saw_other_thread();
}

bool probe_destructor_callback(ProbeContext& probe) {
  require(probe.version() >= 110);
  ThreadWitness* witness = ThreadWitness::make();
  cl_context context = probe.context();
  probe.set_up([&] {
    cl_mem buffer = probe.cl.clCreateBuffer(context, CL_MEM_READ_WRITE, ProbeContext::buffer_size,
                                            nullptr, &probe.errcode);
    if (buffer == nullptr) return CL_OUT_OF_RESOURCES;
    probe.cl.clSetMemObjectDestructorCallback(buffer, Witnessing<cl_mem>::callback, witness);
    return probe.cl.clReleaseMemObject(buffer);
  });
  return witness->saw_other_thread();
}

bool probe_build_callback(ProbeContext& probe) {
  ThreadWitness* witness = ThreadWitness::make();
  cl_program program = create_program(probe, trivial_source);
  probe.request_new_worker();  // the build may still be running when the probe ends
  probe.set_up([&] {
    return probe.cl.clBuildProgram(program, 1, &probe.device, "", Witnessing<cl_program>::callback,
                                   witness);
  });
  return witness->saw_other_thread();
}

void CL_CALLBACK witness_native_kernel(void* arguments) {
  ThreadWitness::note(*static_cast<void**>(arguments));
}

bool probe_host_function(ProbeContext& probe) {
  ThreadWitness* witness = ThreadWitness::make();
  cl_command_queue queue = probe.queue();
  if ((probe.device_value(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0) {
    probe.set_up([&] {
      return probe.cl.clEnqueueNativeKernel(queue, witness_native_kernel, &witness, sizeof(void*),
                                            0, nullptr, nullptr, 0, nullptr, nullptr);
    });
  } else {
    require(probe.device_value(CL_DEVICE_SVM_CAPABILITIES) != 0);
    cl_context context = probe.context();
    probe.set_up([&] {
      void* pointer = probe.cl.clSVMAlloc(context, CL_MEM_READ_WRITE, ProbeContext::buffer_size, 0);
      if (pointer == nullptr) return CL_OUT_OF_RESOURCES;
      probe.on_clean_up([&probe, context, pointer] { probe.cl.clSVMFree(context, pointer); });
      return probe.cl.clEnqueueSVMFree(queue, 1, &pointer,
                                       Witnessing<cl_command_queue, cl_uint, void**>::callback,
                                       witness, 0, nullptr, nullptr);
    });
  }
  probe.set_up([&] { return probe.cl.clFlush(queue); });
  witness->wait();
  finish_queue(probe);
  return unless_simulator_hides_it(probe, witness->saw_other_thread());
}

}  // namespace

std::vector<Probe> callback_probes() {
  return {
      {Trait::command_callback_on_own_thread, probe_command_callback},
      {Trait::finish_waits_for_callbacks, probe_finish_after_callback},
      {Trait::ended_event_callback_on_own_thread, probe_ended_event_callback},
      {Trait::user_event_callback_on_own_thread, probe_user_event_callback},
      {Trait::destructor_callback_on_own_thread, probe_destructor_callback},
      {Trait::host_function_on_own_thread, probe_host_function},
      {Trait::build_callback_on_own_thread, probe_build_callback},
  };
}

}  // namespace clpersona::recorder
