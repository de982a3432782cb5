#include "mockicd/core/object.hpp"

#include "mockicd/core/call.hpp"
#include "mockicd/core/hooks.hpp"

namespace clpersona::mockicd {
namespace {

[[noreturn]] void reject_handle(const void* handle, Kind kind, const char* given_name,
                                cl_int invalid) {
  const KindInfo& wanted = kind_info(kind);
  const cl_int code = invalid != CL_SUCCESS ? invalid : wanted.invalid_handle_code;
  const HandleSlot* slot = Runtime::get().handles.find(handle);
  const std::string name = given_name != nullptr ? given_name : argument_name(handle, kind);
  if (handle == nullptr) reject("null-handle", code, "{} is NULL", name);
  if (slot == nullptr) reject("foreign-handle", code, "{} is not a handle of this driver", name);
  if (slot->kind != kind) {
    reject("wrong-handle-type", code, "{} is a {}, not a {}", name, kind_info(slot->kind).type_name,
           wanted.type_name);
  }
  reject("released-handle", code, "{} has been released", name);
}

}  // namespace

Object::~Object() {
  if (slot_ != nullptr) Runtime::get().handles.free(slot_);
}

void Object::retain() {
  if (references_++ != 0) return;
  generation_ = Runtime::get().live_counts.add(static_cast<std::size_t>(kind_));
  add_owner();
}

void Object::release() {
  if (references_ == 0) reject_handle(slot_, kind_, nullptr, CL_SUCCESS);
  if (!drop_reference()) return;
  on_last_release();
  drop_owner();
}

bool Object::drop_reference() {
  if (references_ == 0 || --references_ != 0) return false;
  Runtime::get().live_counts.remove(static_cast<std::size_t>(kind_), generation_);
  return true;
}

void* Object::untyped_handle() {
  if (slot_ == nullptr) {
    slot_ = Runtime::get().handles.allocate();
    *slot_ = {.dispatch = dispatch_table(), .object = this, .kind = kind_};
  }
  return slot_;
}

void* Object::untyped_borrowed_handle() {
  is_borrowed_ = true;
  return untyped_handle();
}

void Object::make_permanent() {
  static_cast<HandleSlot*>(untyped_borrowed_handle())->is_permanent = true;
}

const Object* Object::find_permanent(const void* handle) {
  const HandleSlot* slot = Runtime::get().handles.find(handle);
  return slot != nullptr && slot->is_permanent ? slot->object : nullptr;
}

Object* Object::find(const void* handle, Kind kind) {
  const HandleSlot* slot = Runtime::get().handles.find(handle);
  Object* object = slot != nullptr && slot->kind == kind ? slot->object : nullptr;
  return object != nullptr && (object->references_ != 0 || object->is_borrowed_) ? object : nullptr;
}

Object& Object::from_handle(const void* handle, Kind kind, const char* given_name, cl_int invalid) {
  Object* object = find(handle, kind);
  if (object == nullptr) reject_handle(handle, kind, given_name, invalid);
  Call::current().note_object(*object);
  return *object;
}

}  // namespace clpersona::mockicd
