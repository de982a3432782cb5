#pragma once

// Objects and their handles. Everything in core/ runs under the one lock that a Call holds.

#include <cstdint>
#include <string_view>
#include <utility>

#include "persona/spec/opencl.hpp"

namespace clpersona::mockicd {

enum class Kind : std::uint8_t {
  platform,
  device,
  context,
  queue,
  memory,
  sampler,
  program,
  kernel,
  event,
};
inline constexpr std::size_t kind_count = 9;

struct KindInfo {
  std::string_view type_name;  ///< "cl_mem"
  cl_int invalid;              ///< the code for a bad handle of this kind
};

const KindInfo& kind_info(Kind kind);

/// How many objects of a kind the application has created or retained, and not released.
std::size_t live_objects(Kind kind);

/// The table that every handle starts with. api/dispatch.cpp defines it.
const void* dispatch_table();

class Context;
struct Slot;

/// An object lives while it has owners: Refs, and the application while it holds a reference.
class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  /// The context whose callback hears of this object's errors, if any.
  virtual Context* owning_context() { return nullptr; }

  /// The name that users know it by: a kernel's. Empty for other objects.
  virtual std::string_view name() const { return {}; }

  /// The application's references alone.
  cl_uint references() const { return references_; }
  void retain();
  void release();

  void add_owner() { ++owners_; }
  void drop_owner() {
    if (--owners_ == 0) delete this;
  }

  /// Rejects a handle that is NULL, released, foreign or of another kind, with `invalid`.
  static Object& from_handle(const void* handle, Kind kind, cl_int invalid);

  /// Nothing where from_handle() would reject.
  static Object* find(const void* handle, Kind kind);

  /// The one function here that needs no lock. Nothing unless the handle is of a fixed object.
  static const Object* find_permanent(const void* handle);

 protected:
  explicit Object(Kind kind) : kind_(kind) {}
  virtual ~Object();

  /// The application has given up its last reference.
  virtual void on_last_release() {}

  /// From now on it never changes or goes, so that find_permanent() may give it.
  void make_permanent();

  void* own_handle();
  void* lent_handle();

 private:
  Slot* slot_ = nullptr;
  std::size_t owners_ = 0;
  cl_uint references_ = 0;
  Kind kind_;
  bool lent_ = false;
};

template <Kind object_kind, class HandleType>
class ObjectOf : public Object {
 public:
  using Handle = HandleType;
  static constexpr Kind kind = object_kind;

  /// The handle, with a reference for the application.
  Handle retained_handle() {
    const auto result = handle();
    retain();
    return result;
  }

  /// The handle, for a query's answer or a callback. It then works while the object lives, even
  /// with no reference: a queue's context can be had from the queue after it was released.
  Handle borrowed_handle() { return static_cast<Handle>(lent_handle()); }

  Handle handle() { return static_cast<Handle>(own_handle()); }

 protected:
  ObjectOf() : Object(object_kind) {}
};

template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->add_owner();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->drop_owner();
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> create(Arguments&&... arguments) {
  return new T(std::forward<Arguments>(arguments)...);
}

template <class T>
T& from_handle(typename T::Handle handle, cl_int invalid = CL_SUCCESS) {
  return static_cast<T&>(Object::from_handle(handle, T::kind, invalid));
}

}  // namespace clpersona::mockicd
