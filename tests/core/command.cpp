#include "mockicd/core/machine.hpp"
#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/queue.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "tests/support/catch.hpp"

namespace clpersona::mockicd {

TEST_CASE("a command keeps its memory alive and runs as often as it is enqueued") {
  int counter = 0;
  bool is_destroyed = false;
  std::vector<cl_int> statuses;
  std::vector<bool> destroyed_after_run;

  const cl_int code = run_internal_call("test", [&] {
    set_current_machine(*new Machine(persona::load_profile("nvidia-h100"), false));
    const Ref<Context> context = create<Context>();
    context->devices.emplace_back(current_machine().device(0));
    const Ref<Queue> queue = create<Queue>(*context, context->device(), 0);

    Ref<Memory> buffer = create<Memory>(*context, CL_MEM_OBJECT_BUFFER, 0, sizeof counter);
    cl_mem handle = buffer->borrowed_handle();
    buffer->destructor_callbacks.add(context->device(), [&] { is_destroyed = true; });
    const auto increment = [&counter, &memory = *buffer] {
      memory.read({}, {sizeof counter}, &counter, {});
      ++counter;
      memory.write({}, {sizeof counter}, &counter, {});
    };
    const Command command{CL_COMMAND_NATIVE_KERNEL, "test", increment, {buffer.get()}};
    buffer = nullptr;

    for (int run = 0; run < 3; ++run) {
      const Ref<Event> event = create<Event>(*queue, command);
      queue->enqueue(*event, {});
      statuses.push_back(event->status());
      destroyed_after_run.push_back(Object::find(handle, Kind::memory) == nullptr);
    }
  });

  CHECK(code == CL_SUCCESS);
  CHECK(counter == 3);
  CHECK(statuses == std::vector<cl_int>(3, CL_COMPLETE));
  CHECK(destroyed_after_run == std::vector<bool>(3, false));
  CHECK(is_destroyed);
}

}  // namespace clpersona::mockicd
