#pragma once

// What a call was given, read by the arguments' names. Valid while the call lasts.

#include "mockicd/core/call.hpp"
#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

struct Argument {
  std::string_view name;
  std::uint64_t word = 0;
  bool is_pointer = false;

  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(static_cast<std::uintptr_t>(word));
  }
};

/// The live object behind a handle of any kind, and that kind. Null for anything else.
std::pair<Object*, Kind> identify(const void* handle);

class Arguments {
 public:
  explicit Arguments(const ApiCall& api_call);

  std::span<const Argument> all() const { return arguments_; }
  /// A zero for a name that the function lacks.
  Argument operator[](std::string_view name) const;

  /// The first of the handles in a list that the call reads; nothing for another argument.
  std::optional<std::span<void* const>> handle_list(const Argument& argument) const;
  /// The numbers of an origin, a region or a launch's sizes; nothing for another argument.
  std::optional<std::span<const std::size_t>> coordinates(const Argument& argument) const;

  /// The root devices that the call is about: its device or queue's, else its context's.
  std::vector<Device*> devices() const;
  /// Empty for a call that is about no kernel.
  std::string_view kernel_name() const;
  /// Bytes of a buffer or transfer, pixels of an image, work-items of a launch.
  std::optional<std::uint64_t> size() const;

 private:
  std::vector<Argument> arguments_;
};

}  // namespace clpersona::mockicd
