#pragma once

// The one wrapper around every entry point. It owns the lock, lets the watch see the call, turns
// exceptions into codes and findings, and runs the application's callbacks once the lock is free.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "mockicd/core/object.hpp"
#include "mockicd/core/rejection.hpp"
#include "persona/model/conduct.hpp"

namespace clpersona::mockicd {

/// A rejection that the driver lets show only later.
struct DeferredError {
  Rejection rejection;
  persona::Outcome::Stage stage;
};

/// An entry point and what it was given.
struct ApiCall {
  const char* function;
  const char* argument_names;  ///< separated by commas
  std::span<const std::uint64_t> arguments;
  std::uint32_t pointers;  ///< a bit for each argument that is one
  void* const* result;     ///< where a function that returns a pointer keeps it
};

class Call {
 public:
  using Body = cl_int (*)(void* state);

  static cl_int run(const ApiCall& api_call, Body body, void* state) noexcept;

  /// The call that holds the lock.
  static Call& current() { return *holder; }

  const char* function() const { return api_call_.function; }

  /// The first context that a call touches hears of its rejection.
  void concerns(Object& object) {
    if (!context_) note_context(object);
  }

  /// Application code to run before the call returns or waits, with no lock held.
  void defer(std::function<void()> callback) { deferred_.push_back(std::move(callback)); }

  /// Runs slow work or application code with no lock held. It must touch no object or Ref.
  void unlocked(const std::function<void()>& work);

  /// Lets other threads in until the condition holds. They call wake_waiters() after a change.
  void wait_until(const std::function<bool()>& condition);
  static void wake_waiters();

  /// Tells the user, and for a rejection the context's callback too.
  void report(const Rejection& rejection, const char* function, Context* context);

  /// Set by apply_rule(), and taken over by the object or command that this call makes.
  std::optional<DeferredError> delayed;

 private:
  explicit Call(const ApiCall& api_call) : api_call_(api_call) {}
  void note_context(Object& object);
  void run_deferred();

  static inline Call* holder = nullptr;

  const ApiCall& api_call_;
  Ref<Object> context_;
  std::vector<std::function<void()>> deferred_;
};

template <std::size_t count>
class Entry {
 public:
  template <class... Arguments>
  Entry(const char* function, const char* names, Arguments... arguments)
      : function_(function),
        names_(names),
        pointers_(pointer_bits<Arguments...>),
        arguments_{word(arguments)...} {}

  /// For a function that returns a code. The body returns one too, or nothing for success.
  template <class Body>
  cl_int operator()(Body body) const {
    return run(body, nullptr);
  }

  /// For a function that returns what the body does, or NULL and a code.
  template <class Body>
  auto operator()(cl_int* errcode_ret, Body body) const {
    return static_cast<std::invoke_result_t<Body>>(
        with_result(errcode_ret, [&](void*& result) { result = body(); }));
  }

  /// The same where the body stores the result, since it has a code to return too.
  template <class Body>
  void* with_result(cl_int* errcode_ret, Body body) const {
    void* result = nullptr;
    const cl_int code = run([&] { return body(result); }, &result);
    if (errcode_ret != nullptr) *errcode_ret = code;
    return result;
  }

 private:
  template <class... Arguments>
  static constexpr std::uint32_t pointer_bits = [] {
    std::uint32_t bits = 0;
    [[maybe_unused]] unsigned place = 0;
    ((bits |= std::uint32_t{std::is_pointer_v<Arguments>} << place++), ...);
    return bits;
  }();

  template <class Body>
  cl_int run(Body body, void* const* result) const {
    const auto invoke = [](void* state) -> cl_int {
      if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
        (*static_cast<Body*>(state))();
        return CL_SUCCESS;
      } else {
        return (*static_cast<Body*>(state))();
      }
    };
    return Call::run({function_, names_, arguments_, pointers_, result}, invoke, &body);
  }

  template <class T>
  static std::uint64_t word(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<std::uintptr_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  const char* function_;
  const char* names_;
  std::uint32_t pointers_;
  std::array<std::uint64_t, count> arguments_;
};

template <class... Arguments>
Entry(const char*, const char*, Arguments...) -> Entry<sizeof...(Arguments)>;

}  // namespace clpersona::mockicd

/// Starts an entry point. The ICD's version script hides it; the test kit exports it.
#define CL_ENTRY extern "C" __attribute__((visibility("default")))

/// `return CL_CALL(arguments)(body)`, or `CL_CALL(arguments)(errcode_ret, body)`.
#define CL_CALL(...) ::clpersona::mockicd::Entry(__func__, #__VA_ARGS__ __VA_OPT__(, ) __VA_ARGS__)
