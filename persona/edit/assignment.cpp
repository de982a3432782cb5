#include "persona/edit/assignment.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

void check_position(const Assignment& assignment, const Profile& profile, std::size_t count,
                    std::string_view noun) {
  if (assignment.position && *assignment.position >= count)
    fail("{} has {}, counted from 0", profile.name, counted(count, noun));
}

}  // namespace

std::string Assignment::base_name() const { return lower_case(name.substr(0, name.find('@'))); }

std::vector<std::string> Assignment::parts() const {
  return split(name.substr(std::min(name.find('@'), name.size())), "@");
}

bool Assignment::is(std::string_view word) const { return equal_ignoring_case(trim(value), word); }

void Assignment::refuse_list_operation() const {
  if (operation != Operation::replace) fail("+= and -= change a list, and {} is none", name);
}

void Assignment::refuse_parts() const {
  if (name.find('@') != std::string::npos) fail("{} cannot be narrowed with @", base_name());
}

Assignment parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  Assignment assignment;
  std::string_view target = trim(text.substr(0, equals));
  if (target.ends_with('+') || target.ends_with('-')) {
    assignment.operation =
        target.ends_with('+') ? Assignment::Operation::add : Assignment::Operation::remove;
    target.remove_suffix(1);
  }
  std::vector<std::string> words = split(target, ": ");
  if (words.size() > 1 && (assignment.position = parse_unsigned(words[0])))
    words.erase(words.begin());
  if (equals == std::string_view::npos || words.empty() || words.size() > 2) {
    fail("expected NAME=VALUE, such as CL_DEVICE_MAX_WORK_GROUP_SIZE=64");
  }
  if (words.size() == 2) assignment.kernel = words[0];
  assignment.name = words.back();
  assignment.value = text.substr(equals + 1);
  return assignment;
}

void for_each_platform(const Assignment& assignment, Profile& profile,
                       const std::function<void(Platform&, std::size_t)>& visit) {
  check_position(assignment, profile, profile.platforms.size(), "platform");
  for (std::size_t at = 0; at < profile.platforms.size(); ++at) {
    if (assignment.position.value_or(at) == at) visit(profile.platforms[at], at);
  }
}

void for_each_device(const Assignment& assignment, Profile& profile,
                     const std::function<void(Device&, std::size_t, std::size_t)>& visit) {
  std::size_t number = 0;
  for (std::size_t at = 0; at < profile.platforms.size(); ++at) {
    std::vector<Device>& devices = profile.platforms[at].devices;
    for (std::size_t index = 0; index < devices.size(); ++index, ++number) {
      if (assignment.position.value_or(number) == number) visit(devices[index], at, index);
    }
  }
  check_position(assignment, profile, number, "device");
}

}  // namespace clpersona::persona
