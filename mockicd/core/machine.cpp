#include "mockicd/core/machine.hpp"

#include "mockicd/core/hooks.hpp"
#include "mockicd/core/runtime.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

persona::Profile profile_of_environment() {
  const std::string name = os::environment("CLPERSONA_PROFILE");
  try {
    return name.empty() ? persona::Profile() : persona::load_profile(name);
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
