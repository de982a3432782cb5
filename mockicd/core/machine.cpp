#include "mockicd/core/machine.hpp"

#include "mockicd/core/hooks.hpp"
#include "mockicd/core/runtime.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "persona/exchange/profile_snapshot.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

/// What `run` or `matrix` has already loaded from this file.
std::optional<persona::Profile> loaded_by_command(const std::string& file) {
  const std::string vendors = os::environment("OCL_ICD_VENDORS");
  const std::string path = vendors + std::string(persona::snapshot_name);
  if (!vendors.ends_with('/') || !os::is_regular_file(path)) return std::nullopt;
  try {
    return persona::profile_in_snapshot(os::read_file(path, persona::max_profile_bytes), file);
  } catch (const Error&) {
    return std::nullopt;  // the run has ended, or could not write all of it
  }
}

persona::Profile profile_of_environment() {
  const std::string name = os::environment("CLPERSONA_PROFILE");
  if (name.empty()) return {};
  if (auto loaded = loaded_by_command(name)) return std::move(*loaded);
  try {
    return persona::load_profile(name);
  } catch (const Error& error) {
    // A loader can only say that there are no platforms.
    report_loss(format("CLPERSONA_PROFILE: {}", error.what()));
    return {};
  }
}

}  // namespace

Machine::Machine(persona::Profile recorded, bool is_strict)
    : profile(std::move(recorded)), strict(is_strict) {
  for (const persona::Platform& platform : profile.platforms) {
    platforms.push_back(create<Platform>(*this, platform));
  }
}

Device* Machine::device(std::size_t number) const {
  for (const Ref<Platform>& platform : platforms) {
    if (number < platform->devices.size()) return platform->devices[number].get();
    number -= platform->devices.size();
  }
  return nullptr;
}

std::size_t Machine::number_of(const Device& own) const {
  if (own.parent) return number_of(*own.parent);
  std::size_t number = 0;
  while (device(number) != &own) ++number;
  return number;
}

Machine& current_machine() {
  Machine*& machine = Runtime::get().machine;
  if (machine == nullptr) {
    const bool is_strict = parse_switch(os::environment("CLPERSONA_STRICT")).value_or(true);
    machine = new Machine(profile_of_environment(), is_strict);
  }
  return *machine;
}

void set_current_machine(Machine& machine) { Runtime::get().machine = &machine; }

}  // namespace clpersona::mockicd
