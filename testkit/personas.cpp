// Entering, editing and leaving personas. A machine is created once and never destroyed, because
// tests and their wrappers keep device handles.

#include <clpersona/testkit.h>

#include <algorithm>
#include <list>

#include "persona/catalogue/catalogue.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "persona/catalogue/selection.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/json_text.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"
#include "testkit/kit.hpp"

namespace clpersona::testkit {
namespace {

using mockicd::Machine;

/// A file that a test may rewrite between two scopes.
struct SourceFile {
  std::string path;
  std::string hash;
};

struct CachedMachine {
  Machine* machine = nullptr;
  std::vector<SourceFile> sources;
};

struct Scopes {
  /// The key is null and a persona, or a machine and an edit of it.
  std::map<std::pair<const Machine*, std::string>, CachedMachine> machines;
  std::vector<Machine*> outer;
  /// Those that are no longer entered, but whose handles a test may still hold.
  std::vector<Machine*> retired;
};

Scopes& scopes() {
  static Scopes& only = *new Scopes;
  return only;
}

std::string file_hash(const std::string& path) {
  return os::is_regular_file(path) ? hash_bytes(os::read_file(path, persona::max_profile_bytes))
                                   : "";
}

bool is_up_to_date(const CachedMachine& cached) {
  return cached.machine != nullptr &&
         std::ranges::all_of(cached.sources, [](const SourceFile& file) {
           return file_hash(file.path) == file.hash;
         });
}

Machine& machine_of(std::string_view persona) {
  const std::string given(persona);
  const bool is_file = os::is_regular_file(given);
  CachedMachine& cached = scopes().machines[{nullptr, is_file ? os::absolute_path(given) : given}];
  if (is_up_to_date(cached)) return *cached.machine;

  persona::ProfileLoader loader;
  const bool is_json = !is_file && persona.find('{') != std::string_view::npos;
  persona::Profile profile = is_json ? loader.parse(persona, "inline") : loader.load(persona);
  std::vector<SourceFile> sources;
  for (const std::string& path : loader.files()) {
    if (!persona::is_shipped_file(path))
      sources.push_back({os::absolute_path(path), file_hash(path)});
  }
  if (cached.machine != nullptr) scopes().retired.push_back(cached.machine);
  cached = {new Machine(std::move(profile), false), std::move(sources)};
  return *cached.machine;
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
    Machine*& edited = scopes().machines[{&base, recipe()}].machine;
    if (edited == nullptr) {
      persona::Profile profile = base.profile;
      bool is_strict = base.strict;
      change(profile, is_strict);
      edited = new Machine(std::move(profile), is_strict);
    }
    mockicd::set_current_machine(*edited);
  });
}

int assign(const std::function<std::string()>& assignment) {
  return edit_machine([&] { return "set " + assignment(); },
                      [&](persona::Profile& profile, bool&) {
                        persona::edit_profile(profile, {}, {assignment()});
                      });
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
    // Leaked memory still counts against this machine's devices, so later tests get a new one.
    if (has_live_objects()) {
      scopes().retired.push_back(&mockicd::current_machine());
      std::erase_if(scopes().machines, [](const auto& entry) {
        return entry.second.machine == &mockicd::current_machine();
      });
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
    const persona::Selection selection = persona::select_entries(persona::Filter(expression));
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
  return edit_machine(
      [&] { return format("without {}", required(extension, "the extension")); },
      [&](persona::Profile& profile, bool&) { persona::edit_profile(profile, {extension}, {}); });
}

KIT_ENTRY int clpersona_set_strict(int is_strict) {
  return edit_machine([&] { return format("strict {}", is_strict != 0); },
                      [&](persona::Profile&, bool& strict) { strict = is_strict != 0; });
}

}  // namespace clpersona::testkit
