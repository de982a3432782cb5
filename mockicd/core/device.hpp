#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "mockicd/compiler/target.hpp"
#include "mockicd/core/callbacks.hpp"
#include "mockicd/core/object.hpp"
#include "persona/conduct/conduct.hpp"
#include "persona/conduct/conduct_index.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::mockicd {

class Device;
class Machine;
class Platform;

/// A profile's answers as this process returns them: with real handles and pointers.
class LiveAnswers {
 public:
  explicit LiveAnswers(const persona::Answers& recorded);
  LiveAnswers(const LiveAnswers&) = delete;
  LiveAnswers& operator=(const LiveAnswers&) = delete;

  const persona::Answer& operator[](cl_uint id) const {
    const cl_uint index = id - first_core_id;
    return index < core_.size() && core_[index] != nullptr ? *core_[index] : find(id);
  }

  void resolve(persona::Scope scope, Platform& platform);
  void replace(cl_uint id, std::string bytes);

 private:
  static constexpr cl_uint first_core_id = CL_DEVICE_TYPE;

  const persona::Answer& find(cl_uint id) const;

  const persona::Answers& recorded_;
  std::map<cl_uint, persona::Answer> replaced_;
  std::array<const persona::Answer*, 128> core_{};  ///< the core device queries, for speed
};

class Platform final : public ObjectOf<Kind::platform, cl_platform_id> {
 public:
  Platform(Machine& owner, const persona::Platform& recorded);

  Machine& machine;
  const persona::Platform& profile;
  LiveAnswers answers;
  std::vector<Ref<Device>> devices;
};

class Device final : public ObjectOf<Kind::device, cl_device_id> {
 public:
  Device(Platform& owner, const persona::Device& recorded, Device* parent_object = nullptr);

  /// Zero if the query fails.
  std::uint64_t number(cl_uint id) const;
  bool has_extension(std::string_view name) const;
  /// Empty unless CL_DEVICE_EXTENSIONS_WITH_VERSION lists it.
  std::optional<cl_version> extension_version(std::string_view name) const;
  /// For the current call, whether or not the run is strict.
  bool has_trait(persona::Trait trait, persona::Details details = {}) const;
  /// These have their defaults in a strict run, for choices that depart from the specification.
  bool has_lax_trait(persona::Trait trait, persona::Details details = {}) const;
  std::uint64_t measure(persona::Measure measure, persona::Details details = {}) const;
  /// `on_own_thread` is the trait for a kind of callback.
  CallbackPlace callback_place(persona::Trait on_own_thread) const {
    return has_trait(on_own_thread) ? CallbackPlace::own_thread : CallbackPlace::calling_thread;
  }

  /// What the profile says about a rule, whether or not the run is strict. Null if it is silent.
  const persona::Outcome* known_outcome(persona::Rule rule) const;

  const persona::ConductIndex& conduct() const {
    if (!conduct_) conduct_ = std::make_unique<persona::ConductIndex>(profile.conduct);
    return *conduct_;
  }

  /// The device as its compiler sees it. It lasts as long as the machine.
  const compiler::Target& target() const;

  /// Whether fresh memory holds poison. It must hold zeros for recorded results to match.
  bool poisons_fresh_memory() const { return strict && profile.results.empty(); }

  /// The persona's name, for findings.
  const std::string& persona_name() const;

  /// The root device of a sub-device, or else this device.
  Device& root() { return parent ? parent->root() : *this; }

  Platform& platform;
  const persona::Device& profile;
  const Ref<Device> parent;
  /// The platform's, which decides the functions that exist: 120 for OpenCL 1.2.
  const int api_version;
  const bool strict;
  const std::uint64_t max_allocation;
  const std::uint64_t global_memory;
  LiveAnswers answers;
  /// Counted on the root device.
  std::uint64_t memory_in_use = 0;

 private:
  mutable std::unique_ptr<const persona::ConductIndex> conduct_;
  mutable std::unique_ptr<const compiler::Target> target_;
};

}  // namespace clpersona::mockicd
