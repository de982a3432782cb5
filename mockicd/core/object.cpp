#include "mockicd/core/object.hpp"

#include <array>
#include <atomic>

#include "mockicd/core/call.hpp"
#include "support/os/memory.hpp"

namespace clpersona::mockicd {

/// What a handle points to. Slots are never unmapped, since loaders read a stale handle too.
struct Slot {
  const void* dispatch;
  void* dispatch_data;  ///< belongs to cl_khr_icd 2.0
  Object* object;       ///< null once the object is gone
  std::uint32_t next_free;
  Kind kind;
  bool is_permanent;
};

namespace {

constexpr std::array<KindInfo, kind_count> kind_table{{
    {"cl_platform_id", CL_INVALID_PLATFORM},
    {"cl_device_id", CL_INVALID_DEVICE},
    {"cl_context", CL_INVALID_CONTEXT},
    {"cl_command_queue", CL_INVALID_COMMAND_QUEUE},
    {"cl_mem", CL_INVALID_MEM_OBJECT},
    {"cl_sampler", CL_INVALID_SAMPLER},
    {"cl_program", CL_INVALID_PROGRAM},
    {"cl_kernel", CL_INVALID_KERNEL},
    {"cl_event", CL_INVALID_EVENT},
}};

/// All slots lie in one range, so that a foreign pointer is known without being read.
class Slots {
 public:
  Slot* take() {
    if (free_count_ > quarantine) {
      --free_count_;
      return first_ + std::exchange(oldest_free_, first_[oldest_free_].next_free);
    }
    if (used_ == capacity) reject(CL_OUT_OF_HOST_MEMORY, "over {} live objects", capacity);
    if (first_ == nullptr) {
      first_ = reinterpret_cast<Slot*>(os::reserve_pages(capacity * sizeof(Slot)));
    }
    const std::size_t index = used_.load(std::memory_order_relaxed);
    used_.store(index + 1, std::memory_order_release);
    return first_ + index;
  }

  void give_back(Slot* slot) {
    slot->object = nullptr;
    const auto index = static_cast<std::uint32_t>(slot - first_);
    (free_count_++ == 0 ? oldest_free_ : first_[newest_free_].next_free) = index;
    newest_free_ = index;
  }

  const Slot* find(const void* handle) const {
    const std::size_t used = used_.load(std::memory_order_acquire);
    if (used == 0) return nullptr;
    const auto offset =
        reinterpret_cast<std::uintptr_t>(handle) - reinterpret_cast<std::uintptr_t>(first_);
    const bool ours = offset < used * sizeof(Slot) && offset % sizeof(Slot) == 0;
    return ours ? static_cast<const Slot*>(handle) : nullptr;
  }

 private:
  static constexpr std::size_t capacity = std::size_t{1} << 22;
  /// A handle is known as released until this many others have been.
  static constexpr std::size_t quarantine = std::size_t{1} << 16;

  Slot* first_ = nullptr;
  std::atomic<std::size_t> used_ = 0;
  std::size_t free_count_ = 0;
  std::uint32_t oldest_free_ = 0;
  std::uint32_t newest_free_ = 0;
};

constinit Slots all_slots;
constinit std::array<std::size_t, kind_count> live_counts{};

[[noreturn]] void reject_handle(const void* handle, Kind kind, cl_int invalid) {
  const KindInfo& wanted = kind_info(kind);
  const cl_int code = invalid != CL_SUCCESS ? invalid : wanted.invalid;
  const Slot* slot = all_slots.find(handle);
  if (handle == nullptr) reject(code, "the {} is NULL", wanted.type_name);
  if (slot == nullptr) reject(code, "the {} is no handle of this driver", wanted.type_name);
  if (slot->kind != kind) {
    reject(code, "a {} stands where a {} belongs", kind_info(slot->kind).type_name,
           wanted.type_name);
  }
  reject(code, "the {} has been released", wanted.type_name);
}

}  // namespace

const KindInfo& kind_info(Kind kind) { return kind_table[static_cast<std::size_t>(kind)]; }
std::size_t live_objects(Kind kind) { return live_counts[static_cast<std::size_t>(kind)]; }

Object::~Object() {
  if (slot_ != nullptr) all_slots.give_back(slot_);
}

void Object::retain() {
  if (references_++ != 0) return;
  ++live_counts[static_cast<std::size_t>(kind_)];
  add_owner();
}

void Object::release() {
  if (references_ == 0) reject_handle(slot_, kind_, CL_SUCCESS);
  if (--references_ != 0) return;
  --live_counts[static_cast<std::size_t>(kind_)];
  on_last_release();
  drop_owner();
}

void* Object::own_handle() {
  if (slot_ == nullptr) {
    slot_ = all_slots.take();
    *slot_ = {.dispatch = dispatch_table(), .object = this, .kind = kind_};
  }
  return slot_;
}

void Object::make_permanent() { static_cast<Slot*>(lent_handle())->is_permanent = true; }

const Object* Object::find_permanent(const void* handle) {
  const Slot* slot = all_slots.find(handle);
  return slot != nullptr && slot->is_permanent ? slot->object : nullptr;
}

void* Object::lent_handle() {
  lent_ = true;
  return own_handle();
}

Object* Object::find(const void* handle, Kind kind) {
  const Slot* slot = all_slots.find(handle);
  Object* object = slot != nullptr && slot->kind == kind ? slot->object : nullptr;
  return object != nullptr && (object->references_ != 0 || object->lent_) ? object : nullptr;
}

Object& Object::from_handle(const void* handle, Kind kind, cl_int invalid) {
  Object* object = find(handle, kind);
  if (object == nullptr) reject_handle(handle, kind, invalid);
  Call::current().concerns(*object);
  return *object;
}

}  // namespace clpersona::mockicd
