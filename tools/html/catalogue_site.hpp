#pragma once

#include "persona/catalogue/selection.hpp"

namespace clpersona::tools {

/// Writes the static site of `list --html`, and returns the path of its first page. `conditions` is
/// the text of the filter. Throws Error before it writes anything if that would replace a file
/// which it did not write.
std::string write_catalogue_site(const std::string& folder,
                                 const std::vector<persona::SelectedPersona>& personas,
                                 const persona::Filter& filter, std::string_view conditions);

}  // namespace clpersona::tools
