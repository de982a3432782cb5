#pragma once

// Profiles from their JSON text, with the files that they refer to.
// Errors name the file, the JSON path and the cause.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Loads a catalogue name, a name on CLPERSONA_PATH, or a file, with all that it refers to.
Profile load_profile(std::string_view persona);

/// For loading many personas: each file that they refer to is found and read once.
class ProfileLoader {
 public:
  Profile load(std::string_view persona);

  /// What a load shares across the files that it follows.
  struct Memory {
    std::vector<std::string> chain;
    std::map<std::pair<std::string, std::string>, std::string> paths;  ///< by folder and name
    std::map<std::string, Profile> loaded;
  };

 private:
  Memory memory_;
};

/// `file` is named in errors, and relative references start beside it.
Profile parse_profile(std::string_view text, const std::string& file);

}  // namespace clpersona::persona
