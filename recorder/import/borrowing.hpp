#pragma once

// What an imported device borrows from a better-known driver of the same family.

#include "persona/catalogue/profile_loader.hpp"

namespace clpersona::recorder {

/// Empty for a driver of no known family.
struct Family {
  enum class Borrows : std::uint8_t { conduct, compiler, all };

  std::string source;
  Borrows borrows = Borrows::conduct;
  persona::Device device;    ///< the first device of the source profile
  persona::Answers answers;  ///< the answers that all devices of the family share
  std::string platform_name;
  std::string icd_suffix;
};

class Families {
 public:
  const Family& find(const persona::Answers& platform, const persona::Answers& device);

 private:
  persona::ProfileLoader loader_;
  std::map<const void*, Family> by_row_;
};

/// `kernel_multiple` is the preferred work-group size multiple of clinfo's test kernel.
void borrow_from_family(const Family& family, std::optional<std::uint64_t> kernel_multiple,
                        persona::Device& device);

}  // namespace clpersona::recorder
