#include "tools/common/output_files.hpp"

#include "persona/exchange/results_layout.hpp"
#include "persona/model/profile.hpp"
#include "support/error.hpp"
#include "support/os/files.hpp"

namespace clpersona::tools {
namespace {

/// `key` opens a list, as the profile's writer spells it.
void refuse_to_replace(const std::string& path, std::string_view key, std::string_view what) {
  const std::uint64_t size = os::is_special_file(path) ? 0 : os::file_size(path);
  if (size == 0) return;
  const bool is_large = size > persona::max_profile_bytes;
  const std::string text = is_large ? "" : os::read_file(path, persona::max_profile_bytes);
  const bool holds_results =
      is_large ? path.ends_with(".results") : text.starts_with(persona::results_magic);
  if (!holds_results && text.find(format("\"{}\": [", key)) == std::string::npos) return;
  fail("{}: this file holds {}; choose another name, or remove it first", path,
       holds_results ? "recorded results" : what);
}

}  // namespace

void check_report_file(const std::string& path) {
  refuse_to_replace(path, "platforms", "a profile");
}

void check_profile_file(const std::string& path) {
  refuse_to_replace(path, "programs", "an application's recording");
}

}  // namespace clpersona::tools
