#include "support/os/memory.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>

#include "tests/support/catch.hpp"

TEST_CASE("clear_pages zeroes exactly its range, also in locked memory") {
  const bool locked = GENERATE(false, true);
  CAPTURE(locked);
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = 4 * page;
  constexpr std::byte filler{0xA5};
  std::byte* const pages = clpersona::os::reserve_pages(size);
  std::fill_n(pages, size, filler);
  // The system call is made directly, because the sanitizers turn mlock() into a no-op.
  if (locked) REQUIRE(syscall(SYS_mlock, pages, size) == 0);

  // The range has part of a page, two whole pages, and part of a page.
  std::byte* const first = pages + 100;
  std::byte* const last = pages + size - 100;
  clpersona::os::clear_pages(first, last - first);

  CHECK(std::count(pages, first, filler) == 100);
  CHECK(std::count(first, last, std::byte{0}) == last - first);
  CHECK(std::count(last, pages + size, filler) == 100);
  clpersona::os::release_pages(pages, size);
}
