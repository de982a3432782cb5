#pragma once

// Finds a profile's file and follows its references: "extends", "from", "without" and "set".
// Errors name the file, the JSON path and the cause.

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "persona/edit/edits.hpp"
#include "persona/json/profile_reader.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Loads a catalogue name, a name on CLPERSONA_PATH, or a file, with everything that it refers to.
Profile load_profile(std::string_view persona);

/// `file` is named in errors, and relative references are resolved against its directory.
Profile parse_profile(std::string_view text, const std::string& file);

/// apply_edits(), with the names that the catalogue and the table of known defects have.
void edit_profile(Profile& profile, const std::vector<std::string>& unwanted,
                  const std::vector<std::string>& assignments);

/// Loads many personas, finding and reading each file that they refer to only once.
class ProfileLoader final : private ReferenceResolver {
 public:
  Profile load(std::string_view persona);
  Profile parse(std::string_view text, const std::string& file);

  /// The files that have been read, by the paths under which they were found.
  const std::vector<std::string>& files() const { return files_; }

 private:
  const Profile& resolve(const std::string& name, const std::string& file) override;
  std::string locate_results(const std::string& name, const std::string& file) override;
  void edit(Profile& profile, const std::vector<std::string>& unwanted,
            const std::vector<std::string>& assignments) override;
  void reconcile_with_base(const Platform& base, Platform& platform,
                           const ExplicitAnswers& replaced) override;

  Profile read_referenced_file(const std::string& path);

  EditBudget edit_budget_;
  std::vector<std::string> files_;
  std::vector<std::string> open_references_;  ///< the files being read, outermost first
  std::map<std::pair<std::string, std::string>, std::string> paths_;  ///< by directory and name
  std::map<std::string, Profile> profiles_;  ///< by path, in a canonical folder
};

}  // namespace clpersona::persona
