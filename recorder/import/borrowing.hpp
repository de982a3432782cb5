#pragma once

// What a device takes from a better-known driver of its family.

#include "persona/catalogue/profile_loader.hpp"

namespace clpersona::recorder {

/// Empty for a driver of no known family.
struct Family {
  enum class Loan : std::uint8_t { conduct, compiler, all };

  std::string lender;
  Loan loan = Loan::conduct;
  persona::Device device;    ///< the lender's
  persona::Answers answers;  ///< those that every device of the family gives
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

/// `kernel_multiple` is what the report says of clinfo's own kernel.
void borrow_from_family(const Family& family, std::optional<std::uint64_t> kernel_multiple,
                        persona::Device& device);

}  // namespace clpersona::recorder
