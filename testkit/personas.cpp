// Entering, editing and leaving personas. A machine is made once and kept, since tests and their
// wrappers hold on to device handles.

#include <clpersona/testkit.h>

#include <list>

#include "persona/catalogue/catalogue.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "persona/catalogue/selection.hpp"
#include "persona/edit/edits.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/json_text.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"
#include "testkit/kit.hpp"

namespace clpersona::testkit {
namespace {

using mockicd::Machine;

struct Scopes {
  /// By what they were made from, and how: null and a persona, or a machine and an edit.
  std::map<std::pair<const Machine*, std::string>, Machine*> machines;
  std::vector<Machine*> outer;
  std::vector<Machine*> retired;  ///< kept for the handles that a test leaked
};

Scopes& scopes() {
  static Scopes& only = *new Scopes;
  return only;
}

Machine& machine_for(const Machine* base, const std::string& recipe,
                     const std::function<Machine*()>& make) {
  Machine*& machine = scopes().machines[{base, recipe}];
  if (machine == nullptr) machine = make();
  return *machine;
}

Machine& machine_of(std::string_view persona) {
  const std::string given(persona);
  const bool is_json = persona.find('{') != std::string_view::npos && !os::is_regular_file(given);
  // A test may write one file again and again.
  const bool is_file = !is_json && os::is_regular_file(given);
  const std::string recipe =
      is_file
          ? os::absolute_path(given) + hash_bytes(os::read_file(given, persona::max_profile_bytes))
          : given;
  return machine_for(nullptr, recipe, [&] {
    return new Machine(
        is_json ? persona::parse_profile(persona, "inline") : persona::load_profile(persona),
        false);
  });
}

void require_scope() {
  if (scopes().outer.empty()) fail("no persona has been entered");
}

int edit_machine(const std::function<std::string()>& recipe,
                 const std::function<void(persona::Profile&, bool& is_strict)>& change) {
  return guarded([&] {
    require_scope();
    require_no_live_objects("edit the persona");
    const Machine& base = mockicd::current_machine();
    mockicd::set_current_machine(machine_for(&base, recipe(), [&] {
      persona::Profile profile = base.profile;
      bool is_strict = base.strict;
      change(profile, is_strict);
      return new Machine(std::move(profile), is_strict);
    }));
  });
}

int assign(const std::function<std::string()>& assignment) {
  return edit_machine(
      [&] { return "set " + assignment(); },
      [&](persona::Profile& profile, bool&) { persona::set_answers(profile, {assignment()}); });
}

std::string device_query(std::uint32_t query) {
  return persona::query_name(persona::Scope::device, query);
}

}  // namespace

KIT_ENTRY int clpersona_enter(const char* persona) {
  return guarded([&] {
    require_no_live_objects("switch personas");
    Machine& machine = machine_of(required(persona, "the persona"));
    scopes().outer.push_back(&mockicd::current_machine());
    mockicd::set_current_machine(machine);
    start_observing();
  });
}

KIT_ENTRY int clpersona_leave() {
  const int result = guarded([] {
    require_scope();
    // What a test leaks stays charged to its machine, so later tests get another.
    if (has_live_objects()) {
      scopes().retired.push_back(&mockicd::current_machine());
      std::erase_if(scopes().machines,
                    [](const auto& entry) { return entry.second == &mockicd::current_machine(); });
    }
    mockicd::set_current_machine(*scopes().outer.back());
    scopes().outer.pop_back();
    start_observing();
    require_no_live_objects("leave the persona cleanly");
  });
  guarded(ignore_live_objects);
  return result;
}

KIT_ENTRY const char* const* clpersona_catalogue(const char* where) {
  struct Listing {
    std::list<std::string> names;
    std::vector<const char*> pointers;
  };
  return guarded_value([&]() -> const char* const* {
    static auto& listings = *new std::map<std::string, Listing>;
    const std::string expression = where != nullptr ? where : "";
    Listing& listing = listings[expression];
    if (!listing.pointers.empty()) return listing.pointers.data();
    const persona::Selection selection = persona::select_personas(persona::Filter(expression));
    // A test must not pass by running on fewer personas than were meant.
    if (!selection.warnings.empty()) fail("{}", selection.warnings.front());
    if (selection.personas.empty()) fail("no persona matches \"{}\"", expression);
    for (const auto& selected : selection.personas) {
      listing.pointers.push_back(listing.names.emplace_back(selected.entry.name).c_str());
    }
    listing.pointers.push_back(nullptr);
    return listing.pointers.data();
  });
}

KIT_ENTRY int clpersona_set(const char* assignment) {
  return assign([&] { return std::string(required(assignment, "the assignment")); });
}

KIT_ENTRY int clpersona_set_number(uint32_t query, uint64_t value) {
  return assign([&] {
    const bool is_boolean =
        persona::query_type(persona::Scope::device, query).form == persona::Form::boolean;
    return format("{}={}", device_query(query),
                  is_boolean ? (value != 0 ? "true" : "false") : std::to_string(value));
  });
}

KIT_ENTRY int clpersona_set_text(uint32_t query, const char* value) {
  return assign([&] {
    return format(R"({}={{"value": {}}})", device_query(query),
                  json_string(required(value, "the text")));
  });
}

KIT_ENTRY int clpersona_without(const char* extension) {
  return edit_machine([&] { return format("without {}", required(extension, "the extension")); },
                      [&](persona::Profile& profile, bool&) {
                        persona::remove_extensions(profile, {extension}, persona::is_in_catalogue);
                      });
}

KIT_ENTRY int clpersona_set_strict(int is_strict) {
  return edit_machine([&] { return format("strict {}", is_strict != 0); },
                      [&](persona::Profile&, bool& strict) { strict = is_strict != 0; });
}

}  // namespace clpersona::testkit
