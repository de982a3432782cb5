#include "mockicd/core/machine.hpp"

#include "mockicd/core/runtime.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

persona::Profile profile_of_environment() {
  const std::string name = os::environment("CLPERSONA_PROFILE");
  try {
    return name.empty() ? persona::Profile() : persona::load_profile(name);
  } catch (const Error& error) {
    // A loader can only say that there are no platforms.
    os::write_standard_error(format("clpersona: CLPERSONA_PROFILE: {}\n", printable(error.what())));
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
    const std::string strict = os::environment("CLPERSONA_STRICT");
    machine = new Machine(profile_of_environment(), !strict.empty() && strict != "0");
  }
  return *machine;
}

void set_current_machine(Machine& machine) { Runtime::get().machine = &machine; }

}  // namespace clpersona::mockicd
