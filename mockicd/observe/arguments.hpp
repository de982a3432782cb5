#pragma once

// The arguments of a call, interpreted by their meanings. Valid while the call lasts.

#include <optional>
#include <vector>

#include "mockicd/core/base/api_call.hpp"
#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

inline constexpr std::pair<Meaning, persona::Scope> query_scopes[] = {
    {Meaning::platform_query, persona::Scope::platform},
    {Meaning::device_query, persona::Scope::device},
    {Meaning::work_group_query, persona::Scope::work_group},
    {Meaning::sub_group_query, persona::Scope::sub_group}};

struct Argument : ApiParameter {
  std::uint64_t word = 0;

  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(static_cast<std::uintptr_t>(word));
  }
};

/// The live object of a handle of any kind, and that kind. Null for any other pointer.
std::pair<Object*, Kind> identify(const void* handle);

class Arguments {
 public:
  explicit Arguments(const ApiCall& api_call);

  std::span<const Argument> all() const { return arguments_; }
  /// The first argument with this meaning. Its word is zero if the function has none.
  Argument operator[](Meaning meaning) const;

  /// The first handles of a handle_list that is not NULL. Nothing for another argument.
  std::optional<std::span<void* const>> handle_list(const Argument& argument) const;
  /// The numbers of an origin, a region or work sizes that are not NULL. Nothing for another.
  std::optional<std::span<const std::size_t>> coordinates(const Argument& argument) const;

  /// The root devices that the call concerns: those of its device or queue, or else its context's.
  std::vector<Device*> devices() const;
  /// Empty if the call concerns no kernel.
  std::string_view kernel_name() const;
  /// The bytes of a buffer or transfer, the pixels of an image, or the work-items of a launch.
  std::optional<std::uint64_t> size() const;

 private:
  std::vector<Argument> arguments_;
};

}  // namespace clpersona::mockicd
