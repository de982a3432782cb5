#include "persona/model/summary.hpp"

#include "support/format.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::persona {

std::string vendor_name(const Device& device) {
  constexpr std::pair<std::string_view, std::string_view> short_names[] = {
      {"Advanced Micro Devices*", "AMD"},
      {"AuthenticAMD", "AMD"},
      {"NVIDIA*", "NVIDIA"},
      {"Intel*", "Intel"},
      {"GenuineIntel", "Intel"},
      {"ARM", "Arm"},
      {"Qualcomm*", "Qualcomm"},
      {"Mesa*", "Mesa"}};
  const std::string_view vendor = trim(device.info.text(CL_DEVICE_VENDOR));
  for (const auto& [pattern, name] : short_names) {
    if (os::matches_wildcards(pattern, vendor)) return std::string(name);
  }
  return std::string(vendor);
}

std::string device_title(const Device& device) {
  constexpr cl_uint board_name_amd = 0x4038;
  const std::string name = join(split(device.info.text(CL_DEVICE_NAME)), " ");
  const std::string_view board = trim(device.info.text(board_name_amd));
  return board.empty() || board == name ? name : format("{} ({})", board, name);
}

std::string version_title(int version) { return format("{}.{}", version / 100, version / 10 % 10); }

}  // namespace clpersona::persona
