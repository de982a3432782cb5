#include "mockicd/observe/loader_start.hpp"

#include <algorithm>
#include <array>

#include "support/os/libraries.hpp"

namespace clpersona::mockicd {
namespace {

/// The frames around the loader's start: pthread_once, and the calls that led to it.
constinit std::array<void*, 3> start_frames{};
constinit std::size_t start_frame_count = 0;

void note_start_frames() {
  const std::vector<void*> frames = os::call_stack();
  const auto lies_in = [](const void* module) {
    return [module](const void* frame) { return os::module_of(frame) == module; };
  };
  const auto is_ours = lies_in(os::module_of(&start_frames));
  // A sanitizer's frame may come before ours.
  const auto loader =
      std::find_if_not(std::ranges::find_if(frames, is_ours), frames.end(), is_ours);
  if (loader == frames.end()) return;
  auto frame = std::find_if_not(loader, frames.end(), lies_in(os::module_of(*loader)));
  while (frame != frames.end() && start_frame_count < start_frames.size()) {
    start_frames.at(start_frame_count++) = *frame++;
  }
}

bool is_below_start_frames() {
  const std::vector<void*> frames = os::call_stack();
  return std::search(frames.begin(), frames.end(), start_frames.begin(),
                     start_frames.begin() + start_frame_count) != frames.end();
}

}  // namespace

bool is_loader_start(std::string_view function) {
  if (function == "clIcdGetPlatformIDsKHR") {
    if (start_frame_count == 0) note_start_frames();
    return true;
  }
  if (start_frame_count == 0) return false;
  const bool is_query = function == "clGetPlatformInfo" || function == "clGetDeviceIDs" ||
                        function == "clGetExtensionFunctionAddress";
  if (is_query && is_below_start_frames()) return true;
  start_frame_count = 0;
  return false;
}

}  // namespace clpersona::mockicd
