#pragma once

#include "persona/catalogue/catalogue.hpp"
#include "persona/catalogue/filter.hpp"

namespace clpersona::persona {

struct SelectedPersona {
  CatalogueEntry entry;
  Profile profile;
};

struct Selection {
  std::vector<SelectedPersona> personas;
  /// Files that could not be loaded, and names in the filter that no persona offers.
  std::vector<std::string> warnings;
};

/// Joins several --where expressions with "and".
std::string all_of_conditions(const std::vector<std::string>& conditions);

/// The personas of catalogue() that match the filter.
Selection select_personas(const Filter& filter);

}  // namespace clpersona::persona
