#pragma once

// Reads the JSON form of one profile. It opens no file and edits no answer: for "extends", "from",
// "without" and "set" it calls a ReferenceResolver.

#include <string>
#include <string_view>
#include <vector>

#include "persona/json/json_node.hpp"
#include "persona/model/explicit_answers.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Each function throws Error, to which the reader adds the file and the JSON path.
class ReferenceResolver {
 public:
  virtual ~ReferenceResolver() = default;

  /// The profile that an "extends" or "from" in `file` names. It lives as long as the resolver.
  virtual const Profile& resolve(const std::string& name, const std::string& file) = 0;

  /// The absolute path of the results file that `file` names.
  virtual std::string locate_results(const std::string& name, const std::string& file) = 0;

  /// Applies what "without" and "set" list to an inherited profile.
  virtual void edit(Profile& profile, const std::vector<std::string>& unwanted,
                    const std::vector<std::string>& assignments) = 0;

  /// Updates the inherited answers that depend on those which the extending file has replaced.
  virtual void reconcile_with_base(const Platform& base, Platform& platform,
                                   const ExplicitAnswers& replaced) = 0;
};

DeviceList read_device_list(const Node& node, std::size_t device_count);

/// Throws Error, naming the file, the JSON path and the cause.
Profile read_profile(std::string_view text, const std::string& file, ReferenceResolver& resolver);

}  // namespace clpersona::persona
