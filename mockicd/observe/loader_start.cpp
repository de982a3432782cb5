#include "mockicd/observe/loader_start.hpp"

#include <algorithm>

#include "mockicd/core/runtime.hpp"
#include "support/os/libraries.hpp"

namespace clpersona::mockicd {
void LoaderStart::remember_frames() {
  const std::vector<void*> frames = os::call_stack();
  const auto lies_in = [](const void* module) {
    return [module](const void* frame) { return os::module_of(frame) == module; };
  };
  const auto is_ours = lies_in(os::module_of(&Runtime::get()));
  // A sanitizer's frame may come before ours.
  const auto loader =
      std::find_if_not(std::ranges::find_if(frames, is_ours), frames.end(), is_ours);
  if (loader == frames.end()) return;
  auto frame = std::find_if_not(loader, frames.end(), lies_in(os::module_of(*loader)));
  while (frame != frames.end() && frame_count_ < frames_.size()) {
    frames_.at(frame_count_++) = *frame++;
  }
}

bool LoaderStart::is_within_frames() const {
  const std::vector<void*> frames = os::call_stack();
  return std::search(frames.begin(), frames.end(), frames_.begin(),
                     frames_.begin() + frame_count_) != frames.end();
}

bool LoaderStart::includes_call(std::string_view function) {
  if (function == "clIcdGetPlatformIDsKHR") {
    if (frame_count_ == 0) remember_frames();
    return true;
  }
  if (frame_count_ == 0) return false;
  const bool is_query = function == "clGetPlatformInfo" || function == "clGetDeviceIDs" ||
                        function == "clGetExtensionFunctionAddress";
  if (is_query && is_within_frames()) return true;
  frame_count_ = 0;
  return false;
}

}  // namespace clpersona::mockicd
