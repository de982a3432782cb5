#include "recorder/capture/layer/snapshots.hpp"

#include <atomic>
#include <list>
#include <nlohmann/json.hpp>

#include "persona/exchange/results.hpp"
#include "persona/spec/symbols.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/zeroed_memory.hpp"
#include "support/os/processes.hpp"
#include "support/text.hpp"

namespace clpersona::recorder::layer {
namespace {

using ArgumentKind = persona::Parameter::Kind;

/// One kernel argument: either its words in the launch key, or the memory that they are computed
/// from.
struct ArgumentSnapshot {
  std::string words;
  cl_mem memory = nullptr;
  std::array<std::size_t, 3> region{};  ///< only for an image
  const void* allocation = nullptr;
  std::size_t size = 0;
  persona::MemoryView view;
  std::string before;
  std::string after;
};

class LaunchSnapshots {
 public:
  /// Throws Error for a launch that cannot be recorded. It enqueues nothing yet.
  explicit LaunchSnapshots(const LaunchCall& call)
      : cl_(next_dispatch(call.queue)), queue_(call.queue), launched_(call) {
    sizes_ = persona::sizes_key_text(std::min<cl_uint>(call.dimensions, 3), call.offset,
                                     call.global_size, call.local_size);
    std::size_t total = 0;
    for (cl_uint index = 0; index < launched_.signature->parameters.size(); ++index) {
      const auto value = launched_.arguments.by_index.find(index);
      if (value == launched_.arguments.by_index.end())
        cannot_record("an argument was not set through the core API");
      const persona::Parameter& parameter = launched_.signature->parameters[index];
      total += arguments_.emplace_back(describe_argument(parameter, value->second)).size;
    }
    for (void* pointer : launched_.arguments.indirect_pointers)
      total += arguments_.emplace_back(describe_svm_pointer(pointer)).size;
    if (total > persona::max_launch_bytes)
      cannot_record(format("its memory arguments ({} bytes) exceed the limit ({})", total,
                           byte_size(persona::max_launch_bytes)));
  }

  LaunchSnapshots(const LaunchSnapshots&) = delete;
  LaunchSnapshots& operator=(const LaunchSnapshots&) = delete;
  ~LaunchSnapshots() { std::ranges::for_each(events_, cl_.clReleaseEvent); }

  /// Returns the events that the launch must wait for, which is none if nothing is read. Barriers
  /// would not do: in PoCL's out-of-order queues, another thread's barrier replaces ours.
  std::vector<cl_event> read_before(cl_uint wait_count, const cl_event* wait_list) {
    return read(&ArgumentSnapshot::before, wait_count, wait_list);
  }

  /// If the launch fails, the snapshots are not recorded.
  void read_after(cl_event launch) {
    cl_.clRetainEvent(launch);
    events_.push_back(launch);
    const std::vector<cl_event> reads = read(&ArgumentSnapshot::after, 1, &launch);
    // Later commands must not change the memory before it has been read.
    if (!reads.empty()) {
      check(cl_.clEnqueueBarrierWithWaitList(queue_, reads.size(), reads.data(), nullptr));
    }
    cl_.clFlush(queue_);
  }

  void discard() { is_needed_ = false; }

  bool is_complete() const {
    return std::ranges::all_of(events_,
                               [&](cl_event event) { return status_of(event) <= CL_COMPLETE; });
  }

  void finish() {
    for (cl_event event : events_) {
      cl_.clWaitForEvents(1, &event);
      check(status_of(event));
    }
    if (!is_needed_) return;
    if (code_ != CL_SUCCESS)
      cannot_record("the launch, or a read of its memory, failed with " +
                    persona::error_name(code_));
    persona::LaunchKey key{launched_.recipe->key, launched_.signature->name, sizes_};
    std::vector<persona::MemoryView> views;
    persona::Writes writes;
    for (ArgumentSnapshot& argument : arguments_) {
      argument.view.contents = argument.before;
      key.arguments.push_back(argument.size == 0 ? argument.words
                                                 : persona::memory_key_text(argument.view, views));
      for (std::size_t offset = 0; offset < argument.size; offset += persona::chunk_bytes) {
        const std::string_view chunk =
            std::string_view(argument.after).substr(offset, persona::chunk_bytes);
        if (chunk == argument.view.contents.substr(offset, chunk.size())) continue;
        writes.push_back({views.size(), offset, capture_chunk(chunk)});
      }
      views.push_back(argument.view);
    }
    if (launched_.program->global_variable_bytes != 0) {
      const std::scoped_lock lock(tables_lock());
      key.history = launched_.recipe->history;
      launched_.recipe->history = key.digest();
    }
    capture_event({{"device", launched_.device},
                   {"process", os::process_id()},
                   {"launch", persona::launch_json(key, {writes})}});
  }

 private:
  [[noreturn]] void cannot_record(std::string_view cause) const {
    fail("the results of kernel {}: {}", launched_.signature->name, cause);
  }

  cl_int status_of(cl_event event) const {
    return info_value<cl_int>(cl_.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  /// For a call whose result is then passed to check().
  cl_event* new_event() { return &events_.emplace_back(); }

  void check(cl_int code) {
    if (!events_.empty() && events_.back() == nullptr) events_.pop_back();
    if (code_ == CL_SUCCESS) code_ = code;
  }

  ArgumentSnapshot describe_argument(const persona::Parameter& parameter,
                                     const ArgumentValue& value) const {
    if (parameter.is_by_value()) {
      std::string bytes = value.bytes;
      if (parameter.size != 0) bytes.resize(parameter.size);
      return {persona::value_key_text(bytes, parameter.is_vector_of_3)};
    }
    if (parameter.kind == ArgumentKind::local) return {persona::local_key_text(value.size)};
    if (parameter.kind == ArgumentKind::pipe || parameter.kind == ArgumentKind::queue)
      cannot_record("it has a pipe or queue argument");
    auto* const handle = reinterpret_cast<void*>(persona::bytes_number(value.bytes));
    if (value.is_svm_pointer || handle == nullptr) return describe_svm_pointer(handle);
    if (parameter.kind != ArgumentKind::sampler)
      return describe_memory_object(static_cast<cl_mem>(handle));
    const auto mode = [&](cl_sampler_info id) {
      return info_value<cl_uint>(cl_.clGetSamplerInfo, static_cast<cl_sampler>(handle), id);
    };
    return {persona::sampler_key_text(mode(CL_SAMPLER_NORMALIZED_COORDS),
                                      mode(CL_SAMPLER_ADDRESSING_MODE),
                                      mode(CL_SAMPLER_FILTER_MODE))};
  }

  ArgumentSnapshot describe_svm_pointer(void* pointer) const {
    if (pointer == nullptr) return {persona::null_key_text};
    const std::span<std::byte> whole = allocation_of(pointer);
    if (whole.empty()) cannot_record("an argument points to memory that OpenCL did not allocate");
    return {.allocation = whole.data(),
            .size = whole.size(),
            .view = {
                .shape = persona::pointer_key_text(static_cast<std::byte*>(pointer) - whole.data()),
                .root = whole.data()}};
  }

  ArgumentSnapshot describe_memory_object(cl_mem memory) const {
    const auto get_info = cl_.clGetMemObjectInfo;
    ArgumentSnapshot snapshot{.memory = memory,
                              .size = info_value<std::size_t>(get_info, memory, CL_MEM_SIZE)};
    for (cl_mem part = memory; part != nullptr;
         part = info_value<cl_mem>(get_info, part, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      snapshot.view.root = part;
      snapshot.view.root_offset += info_value<std::size_t>(get_info, part, CL_MEM_OFFSET);
    }
    const auto type = info_value<cl_mem_object_type>(get_info, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) return snapshot;
    auto size = snapshot.region = image_region(memory);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) std::swap(size[1], size[2]);
    snapshot.size = size[0] * size[1] * size[2] *
                    info_value<std::size_t>(cl_.clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
    snapshot.view.shape = persona::image_key_text(
        info_value<cl_image_format>(cl_.clGetImageInfo, memory, CL_IMAGE_FORMAT), size);
    return snapshot;
  }

  std::vector<cl_event> read(std::string ArgumentSnapshot::*destination, cl_uint wait_count,
                             const cl_event* wait_list) {
    const std::ptrdiff_t first = std::ssize(events_);
    for (ArgumentSnapshot& argument : arguments_) {
      if (argument.size == 0 || code_ != CL_SUCCESS) continue;
      (argument.*destination).resize(argument.size);
      read_one(argument, (argument.*destination).data(), wait_count, wait_list);
    }
    return {events_.begin() + first, events_.end()};
  }

  void read_one(const ArgumentSnapshot& argument, char* destination, cl_uint wait_count,
                const cl_event* wait_list) {
    if (argument.allocation != nullptr) {
      return check(cl_.clEnqueueSVMMemcpy(queue_, CL_FALSE, destination, argument.allocation,
                                          argument.size, wait_count, wait_list, new_event()));
    }
    const bool is_image = argument.region[0] != 0;
    const auto flags =
        info_value<cl_mem_flags>(cl_.clGetMemObjectInfo, argument.memory, CL_MEM_FLAGS);
    if (!is_image && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
      return check(cl_.clEnqueueReadBuffer(queue_, argument.memory, CL_FALSE, 0, argument.size,
                                           destination, wait_count, wait_list, new_event()));
    }
    auto* const context =
        info_value<cl_context>(cl_.clGetCommandQueueInfo, queue_, CL_QUEUE_CONTEXT);
    cl_mem copy = cl_.clCreateBuffer(context, CL_MEM_READ_WRITE, argument.size, nullptr, &code_);
    if (copy == nullptr) return;
    constexpr std::array<std::size_t, 3> origin{};
    check(is_image ? cl_.clEnqueueCopyImageToBuffer(queue_, argument.memory, copy, origin.data(),
                                                    argument.region.data(), 0, wait_count,
                                                    wait_list, new_event())
                   : cl_.clEnqueueCopyBuffer(queue_, argument.memory, copy, 0, 0, argument.size,
                                             wait_count, wait_list, new_event()));
    if (code_ == CL_SUCCESS) {
      cl_event copied = events_.back();
      check(cl_.clEnqueueReadBuffer(queue_, copy, CL_FALSE, 0, argument.size, destination, 1,
                                    &copied, new_event()));
    }
    cl_.clReleaseMemObject(copy);
  }

  const cl_icd_dispatch& cl_;
  cl_command_queue queue_;
  const LaunchedKernel launched_;
  std::string sizes_;
  std::vector<ArgumentSnapshot> arguments_;
  std::vector<cl_event> events_;
  cl_int code_ = CL_SUCCESS;
  bool is_needed_ = true;
};

constinit std::atomic<int> unset_user_events = 0;

auto& pending_snapshots() {
  static auto& instance = *new std::list<std::unique_ptr<LaunchSnapshots>>;
  return instance;
}

/// Finishes the pending snapshots, and then those in `taken`.
void finish_pending_and(std::list<std::unique_ptr<LaunchSnapshots>> taken) {
  {
    const std::scoped_lock lock(tables_lock());
    taken.splice(taken.begin(), pending_snapshots());
  }
  taken.remove_if([](const std::unique_ptr<LaunchSnapshots>& snapshots) {
    if (unset_user_events != 0 && !snapshots->is_complete()) return false;
    contain_errors([&] { snapshots->finish(); });
    return true;
  });
  const std::scoped_lock lock(tables_lock());
  pending_snapshots().splice(pending_snapshots().begin(), taken);
}

void finish_pending() { finish_pending_and({}); }

cl_event create_user_event(cl_context context, cl_int* code) {
  cl_event event = next_dispatch(context).clCreateUserEvent(context, code);
  if (event != nullptr) ++unset_user_events;
  return event;
}

cl_int set_user_event(cl_event event, cl_int status) {
  const cl_int code = next_dispatch(event).clSetUserEventStatus(event, status);
  // Pending snapshots are not awaited here, because this may be a callback on a driver's thread.
  if (code == CL_SUCCESS) --unset_user_events;
  return code;
}

cl_int finish_queue(cl_command_queue queue) {
  const cl_int code = next_dispatch(queue).clFinish(queue);
  contain_errors(finish_pending);
  return code;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const cl_int code = next_dispatch(count != 0 && events != nullptr ? events[0] : nullptr)
                          .clWaitForEvents(count, events);
  contain_errors(finish_pending);
  return code;
}

cl_int release_queue(cl_command_queue queue) {
  contain_errors(finish_pending);
  return next_dispatch(queue).clReleaseCommandQueue(queue);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                   size_t size, void* destination, cl_uint wait_count, const cl_event* wait_list,
                   cl_event* event) {
  const cl_int code = next_dispatch(queue).clEnqueueReadBuffer(
      queue, buffer, blocking, offset, size, destination, wait_count, wait_list, event);
  if (blocking != CL_FALSE) contain_errors(finish_pending);
  return code;
}

}  // namespace

cl_int launch_between_snapshots(const LaunchCall& call, cl_event* event,
                                const EnqueueLaunch& enqueue) {
  std::list<std::unique_ptr<LaunchSnapshots>> made;
  std::vector<cl_event> reads;
  contain_errors([&] {
    made.push_back(std::make_unique<LaunchSnapshots>(call));
    reads = made.back()->read_before(call.wait_count, call.wait_list);
  });
  if (made.empty()) return enqueue(call.wait_count, call.wait_list, event);
  LaunchSnapshots& snapshots = *made.back();
  cl_event own = nullptr;
  cl_event* launch = event != nullptr ? event : &own;
  // The reads have waited for the application's list.
  const cl_int code = reads.empty() ? enqueue(call.wait_count, call.wait_list, launch)
                                    : enqueue(reads.size(), reads.data(), launch);
  contain_errors([&] {
    if (code != CL_SUCCESS) return snapshots.discard();
    snapshots.read_after(*launch);
  });
  if (own != nullptr) next_dispatch(own).clReleaseEvent(own);
  contain_errors([&] { finish_pending_and(std::move(made)); });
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
