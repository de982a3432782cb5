#include "recorder/capture/layer/snapshots.hpp"

#include <atomic>
#include <list>
#include <nlohmann/json.hpp>

#include "persona/exchange/results.hpp"
#include "persona/spec/symbols.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/zeroed_memory.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "support/os/processes.hpp"
#include "support/text.hpp"

namespace clpersona::recorder::layer {
namespace {

using ArgumentKind = persona::Parameter::Kind;

/// An argument: its words, or else the memory from which they follow.
struct Watched {
  std::string words;
  cl_mem memory = nullptr;
  std::array<std::size_t, 3> region{};  ///< of an image
  const void* allocation = nullptr;
  std::size_t size = 0;
  persona::MemoryView view;
  std::string before;
  std::string after;
};

class Snapshots {
 public:
  /// Throws Error for a launch that cannot be recorded. It enqueues nothing yet.
  explicit Snapshots(const LaunchCall& call)
      : cl_(next(call.queue)), queue_(call.queue), subject_(call) {
    sizes_ = persona::sizes_words(std::min<cl_uint>(call.dimensions, 3), call.offset, call.global,
                                  call.group);
    std::size_t total = 0;
    for (cl_uint index = 0; index < subject_.signature->parameters.size(); ++index) {
      const auto given = subject_.arguments.by_index.find(index);
      if (given == subject_.arguments.by_index.end())
        refuse("an argument was not set through the core API");
      total +=
          watched_.emplace_back(watch(subject_.signature->parameters[index], given->second)).size;
    }
    for (void* pointer : subject_.arguments.indirect_pointers)
      total += watched_.emplace_back(watch_pointer(pointer)).size;
    if (total > persona::max_launch_bytes)
      refuse("its memory is over the limit of " + byte_size(persona::max_launch_bytes));
  }

  Snapshots(const Snapshots&) = delete;
  Snapshots& operator=(const Snapshots&) = delete;
  ~Snapshots() { std::ranges::for_each(events_, cl_.clReleaseEvent); }

  /// The barriers order the reads in a queue that is out of order too.
  void read(std::string Watched::*into, cl_uint wait_count, const cl_event* wait_list) {
    check(cl_.clEnqueueBarrierWithWaitList(queue_, wait_count, wait_list, nullptr));
    for (Watched& each : watched_) {
      if (each.size == 0 || code_ != CL_SUCCESS) continue;
      (each.*into).resize(each.size);
      read_one(each, (each.*into).data());
    }
    check(cl_.clEnqueueBarrierWithWaitList(queue_, 0, nullptr, new_event()));
    cl_.clFlush(queue_);
  }

  /// Its failure makes the snapshots worthless.
  void depend_on(cl_event launch) {
    cl_.clRetainEvent(launch);
    events_.push_back(launch);
  }

  void discard() { is_wanted_ = false; }

  bool is_over() const {
    return std::ranges::all_of(events_,
                               [&](cl_event event) { return status_of(event) <= CL_COMPLETE; });
  }

  void finish() {
    for (cl_event event : events_) {
      cl_.clWaitForEvents(1, &event);
      check(status_of(event));
    }
    if (!is_wanted_) return;
    if (code_ != CL_SUCCESS)
      refuse("it or a read of its memory ended with " + persona::error_name(code_));
    persona::LaunchKey key{subject_.recipe->key, subject_.signature->name, sizes_};
    std::vector<persona::MemoryView> views;
    persona::Writes writes;
    for (Watched& each : watched_) {
      each.view.contents = each.before;
      key.arguments.push_back(each.size == 0 ? each.words
                                             : persona::memory_words(each.view, views));
      for (std::size_t offset = 0; offset < each.size; offset += persona::chunk_bytes) {
        const std::string_view chunk =
            std::string_view(each.after).substr(offset, persona::chunk_bytes);
        if (chunk == each.view.contents.substr(offset, chunk.size())) continue;
        writes.push_back({views.size(), offset, capture_chunk(chunk)});
      }
      views.push_back(each.view);
    }
    if (subject_.program->global_variable_bytes != 0) {
      const std::scoped_lock held(tables_lock());
      key.history = subject_.recipe->history;
      subject_.recipe->history = key.digest();
    }
    capture_event({{"device", subject_.device},
                   {"process", os::process_number()},
                   {"launch", persona::launch_json(key, {writes})}});
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    fail("the results of {}: {}", subject_.signature->name, cause);
  }

  cl_int status_of(cl_event event) const {
    return answer<cl_int>(cl_.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  /// For the call whose code goes to check() next.
  cl_event* new_event() { return &events_.emplace_back(); }

  void check(cl_int code) {
    if (!events_.empty() && events_.back() == nullptr) events_.pop_back();
    if (code_ == CL_SUCCESS) code_ = code;
  }

  Watched watch(const persona::Parameter& parameter, const SetArgument& given) const {
    if (parameter.is_by_value()) {
      std::string value = given.bytes;
      if (parameter.size != 0) value.resize(parameter.size);
      return {persona::value_words(value, parameter.is_vector_of_3)};
    }
    if (parameter.kind == ArgumentKind::local) return {persona::local_words(given.size)};
    if (parameter.kind == ArgumentKind::pipe || parameter.kind == ArgumentKind::queue)
      refuse("it takes a pipe or a queue");
    auto* const handle = reinterpret_cast<void*>(persona::bytes_number(given.bytes));
    if (given.is_pointer || handle == nullptr) return watch_pointer(handle);
    if (parameter.kind != ArgumentKind::sampler) return watch_memory(static_cast<cl_mem>(handle));
    const auto mode = [&](cl_sampler_info id) {
      return answer<cl_uint>(cl_.clGetSamplerInfo, static_cast<cl_sampler>(handle), id);
    };
    return {persona::sampler_words(mode(CL_SAMPLER_NORMALIZED_COORDS),
                                   mode(CL_SAMPLER_ADDRESSING_MODE), mode(CL_SAMPLER_FILTER_MODE))};
  }

  Watched watch_pointer(void* pointer) const {
    if (pointer == nullptr) return {persona::null_words};
    const std::span<std::byte> whole = allocation_of(pointer);
    if (whole.empty()) refuse("it is given memory that OpenCL did not allocate");
    return {
        .allocation = whole.data(),
        .size = whole.size(),
        .view = {.shape = persona::pointer_words(static_cast<std::byte*>(pointer) - whole.data()),
                 .root = whole.data()}};
  }

  Watched watch_memory(cl_mem memory) const {
    const auto ask = cl_.clGetMemObjectInfo;
    Watched watched{.memory = memory, .size = answer<std::size_t>(ask, memory, CL_MEM_SIZE)};
    for (cl_mem part = memory; part != nullptr;
         part = answer<cl_mem>(ask, part, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      watched.view.root = part;
      watched.view.root_offset += answer<std::size_t>(ask, part, CL_MEM_OFFSET);
    }
    const auto type = answer<cl_mem_object_type>(ask, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) return watched;
    auto size = watched.region = image_region(memory);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) std::swap(size[1], size[2]);
    watched.size = size[0] * size[1] * size[2] *
                   answer<std::size_t>(cl_.clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
    watched.view.shape = persona::image_words(
        answer<cl_image_format>(cl_.clGetImageInfo, memory, CL_IMAGE_FORMAT), size);
    return watched;
  }

  void read_one(const Watched& each, char* into) {
    if (each.allocation != nullptr) {
      return check(cl_.clEnqueueSVMMemcpy(queue_, CL_FALSE, into, each.allocation, each.size, 0,
                                          nullptr, new_event()));
    }
    const bool is_image = each.region[0] != 0;
    const auto flags = answer<cl_mem_flags>(cl_.clGetMemObjectInfo, each.memory, CL_MEM_FLAGS);
    if (!is_image && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
      return check(cl_.clEnqueueReadBuffer(queue_, each.memory, CL_FALSE, 0, each.size, into, 0,
                                           nullptr, new_event()));
    }
    auto* const context = answer<cl_context>(cl_.clGetCommandQueueInfo, queue_, CL_QUEUE_CONTEXT);
    cl_mem copy = cl_.clCreateBuffer(context, CL_MEM_READ_WRITE, each.size, nullptr, &code_);
    if (copy == nullptr) return;
    constexpr std::array<std::size_t, 3> origin{};
    check(is_image ? cl_.clEnqueueCopyImageToBuffer(queue_, each.memory, copy, origin.data(),
                                                    each.region.data(), 0, 0, nullptr, new_event())
                   : cl_.clEnqueueCopyBuffer(queue_, each.memory, copy, 0, 0, each.size, 0, nullptr,
                                             new_event()));
    if (code_ == CL_SUCCESS) {
      cl_event copied = events_.back();
      check(cl_.clEnqueueReadBuffer(queue_, copy, CL_FALSE, 0, each.size, into, 1, &copied,
                                    new_event()));
    }
    cl_.clReleaseMemObject(copy);
  }

  const cl_icd_dispatch& cl_;
  cl_command_queue queue_;
  const LaunchSubject subject_;
  std::string sizes_;
  std::vector<Watched> watched_;
  std::vector<cl_event> events_;
  cl_int code_ = CL_SUCCESS;
  bool is_wanted_ = true;
};

constinit std::atomic<int> open_user_events = 0;

auto& pending_snapshots() {
  static auto& only = *new std::list<std::unique_ptr<Snapshots>>;
  return only;
}

void finish_pending() {
  std::list<std::unique_ptr<Snapshots>> taken;
  {
    const std::scoped_lock held(tables_lock());
    taken.swap(pending_snapshots());
  }
  taken.remove_if([](const std::unique_ptr<Snapshots>& snapshots) {
    if (open_user_events != 0 && !snapshots->is_over()) return false;
    quietly([&] { snapshots->finish(); });
    return true;
  });
  const std::scoped_lock held(tables_lock());
  pending_snapshots().splice(pending_snapshots().begin(), taken);
}

cl_event create_user_event(cl_context context, cl_int* code) {
  cl_event event = next(context).clCreateUserEvent(context, code);
  if (event != nullptr) ++open_user_events;
  return event;
}

cl_int set_user_event(cl_event event, cl_int status) {
  const cl_int code = next(event).clSetUserEventStatus(event, status);
  // Not a moment to wait in: this may be a driver's own thread, in a callback.
  if (code == CL_SUCCESS) --open_user_events;
  return code;
}

cl_int finish_queue(cl_command_queue queue) {
  const cl_int code = next(queue).clFinish(queue);
  quietly(finish_pending);
  return code;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const cl_int code =
      next(count != 0 && events != nullptr ? events[0] : nullptr).clWaitForEvents(count, events);
  quietly(finish_pending);
  return code;
}

cl_int release_queue(cl_command_queue queue) {
  quietly(finish_pending);
  return next(queue).clReleaseCommandQueue(queue);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                   size_t size, void* into, cl_uint wait_count, const cl_event* wait_list,
                   cl_event* event) {
  const cl_int code = next(queue).clEnqueueReadBuffer(queue, buffer, blocking, offset, size, into,
                                                      wait_count, wait_list, event);
  if (blocking != CL_FALSE) quietly(finish_pending);
  return code;
}

}  // namespace

cl_int launch_between_snapshots(const LaunchCall& call, cl_event* event,
                                const EnqueueLaunch& enqueue) {
  std::list<std::unique_ptr<Snapshots>> made;
  quietly([&] {
    made.push_back(std::make_unique<Snapshots>(call));
    made.back()->read(&Watched::before, call.wait_count, call.wait_list);
  });
  if (made.empty()) return enqueue(call.wait_count, call.wait_list, event);
  Snapshots& snapshots = *made.back();
  cl_event own = nullptr;
  cl_event* launch = event != nullptr ? event : &own;
  const cl_int code = enqueue(call.wait_count, call.wait_list, launch);
  quietly([&] {
    if (code != CL_SUCCESS) return snapshots.discard();
    snapshots.depend_on(*launch);
    snapshots.read(&Watched::after, 1, launch);
  });
  if (own != nullptr) next(own).clReleaseEvent(own);
  quietly([&] {
    const std::scoped_lock held(tables_lock());
    pending_snapshots().splice(pending_snapshots().end(), made);
  });
  quietly(finish_pending);
  return code;
}

std::vector<Hook> snapshot_hooks() {
  return {
      HOOK(clCreateUserEvent, create_user_event, 110),
      HOOK(clSetUserEventStatus, set_user_event, 110),
      HOOK(clFinish, finish_queue, 100),
      HOOK(clWaitForEvents, wait_for_events, 100),
      HOOK(clEnqueueReadBuffer, read_buffer, 100),
      HOOK(clReleaseCommandQueue, release_queue, 100),
  };
}

}  // namespace clpersona::recorder::layer
