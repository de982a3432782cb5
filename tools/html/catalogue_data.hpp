#pragma once

#include "persona/catalogue/selection.hpp"

namespace clpersona::tools {

/// The personas, and those of their devices that match the filter, as JSON in ASCII. web/model.js
/// describes its form.
std::string catalogue_data(const std::vector<persona::SelectedPersona>& personas,
                           const persona::Filter& filter);

}  // namespace clpersona::tools
