#pragma once

// The expressions of --where. docs/commands.md gives their grammar.

#include <functional>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// A device in its surroundings.
struct Candidate {
  const Profile& profile;
  const Platform& platform;
  const Device& device;
};

using DeviceTest = std::function<bool(const Candidate&)>;

class Filter {
 public:
  /// Throws Error, naming the place and the cause. An empty expression lets everything through.
  explicit Filter(std::string_view expression = {});

  /// Whether one of its devices meets the whole expression.
  bool matches(const Profile& profile) const;
  bool matches(const Profile& profile, const Platform& platform, const Device& device) const;

  /// The extensions and features that it asks for. No list of them is complete, so a mistyped one
  /// is no error.
  const std::vector<std::string>& extension_names() const { return extension_names_; }

 private:
  DeviceTest test_;
  std::vector<std::string> extension_names_;
};

}  // namespace clpersona::persona
