#pragma once

#include <cstddef>
#include <cstdint>

namespace clpersona::mockicd::engine {

/// Zeroed memory that is aligned for every type. A large block costs nothing until it is touched.
class Pages {
 public:
  explicit Pages(std::uint64_t size);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  std::byte* data() const { return start_; }
  void clear(std::size_t offset, std::size_t size) const;

 private:
  const std::size_t size_;
  std::byte* start_;
};

}  // namespace clpersona::mockicd::engine
