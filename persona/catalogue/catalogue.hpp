#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

struct CatalogueEntry {
  std::string name;
  std::string path;
};

/// The shipped personas and those on CLPERSONA_PATH, sorted by name. A shipped name always wins.
std::vector<CatalogueEntry> catalogue();

/// Whether a persona of the catalogue mentions this extension or feature.
bool is_in_catalogue(const std::string& name);

/// The file of a catalogue name (in any letter case), of "shared/NAME", or of a path, which starts
/// in `directory` if it is relative. Throws Error, suggesting near names.
std::string find_persona(std::string_view persona, const std::string& directory = {});

/// A file of this installation, such as "share/clpersona/profiles", wherever it has been moved.
std::string installed_path(std::string_view below_prefix);

}  // namespace clpersona::persona
