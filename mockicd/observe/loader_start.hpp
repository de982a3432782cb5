#pragma once

#include <array>
#include <string_view>

namespace clpersona::mockicd {

/// Recognises the queries that a loader makes while it starts, which must not be counted or failed.
/// They arrive through the same slots as the application's, so only the call stack differs.
class LoaderStart {
 public:
  /// It must see every call until it first returns false. After that, only another call of
  /// clIcdGetPlatformIDsKHR matters.
  bool includes_call(std::string_view function);

 private:
  void remember_frames();
  bool is_within_frames() const;

  /// The callers of the loader's initialisation: pthread_once, and the frames that led to it.
  std::array<void*, 3> frames_{};
  std::size_t frame_count_ = 0;
};

}  // namespace clpersona::mockicd
