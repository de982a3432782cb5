#pragma once

#include <vector>

#include "mockicd/core/conduct.hpp"
#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/queue.hpp"

namespace clpersona::mockicd {

/// What every clEnqueue* function shares: its queue, wait list and event, and the objects it uses.
class Submission {
 public:
  Submission(cl_command_queue queue_handle, cl_uint wait_count, const cl_event* wait_list,
             cl_event* event);

  /// The command keeps the object alive, and has the device find room for it.
  Memory& use(Memory& memory);
  Memory& use_buffer(cl_mem handle);
  Memory& use_image(cl_mem handle);
  void keep(Object& object) { kept_.emplace_back(&object); }

  /// Meets a rule. If the driver goes on, the command completes without doing its work.
  template <class... Arguments>
  void skip_work_if_tolerated(Rule rule, fmt::format_string<const Arguments&...> pattern,
                              const Arguments&... arguments) {
    apply_rule(rule, device, pattern, arguments...);
    skips_work_ = true;
  }

  /// For work that lets go of the lock: other threads must then find it in the queue.
  void always_queue() { may_run_at_once_ = false; }

  /// Gives the call's code. What `work` throws becomes the command's status.
  template <class Work>
  cl_int submit(cl_command_type type, cl_bool blocking, Work work) {
    if (!prepare()) return enqueue(type, blocking != CL_FALSE, std::move(work));
    try {
      work();
      return CL_SUCCESS;
    } catch (...) {
      const cl_int code = queue.fail(Call::current().function());
      return blocking != CL_FALSE ? code : CL_SUCCESS;
    }
  }

  /// For a command that only takes its place in the order.
  cl_int submit(cl_command_type type, cl_bool blocking = CL_FALSE) {
    return submit(type, blocking, [] {});
  }

  Queue& queue;
  Device& device;

 private:
  /// Whether the work can run now, with no event made for it.
  bool prepare();
  cl_int enqueue(cl_command_type type, bool blocking, std::function<void()> work);

  cl_event* event_;
  std::vector<Ref<Event>> wait_list_;
  std::vector<Memory*> memories_;
  std::vector<Ref<Object>> kept_;
  bool skips_work_ = false;
  bool may_run_at_once_ = true;
};

}  // namespace clpersona::mockicd
