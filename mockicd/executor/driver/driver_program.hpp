#pragma once

#include <map>

#include "mockicd/compiler/linker.hpp"
#include "mockicd/compiler/target.hpp"
#include "mockicd/executor/driver/driver.hpp"
#include "mockicd/executor/driver/portable_source.hpp"

namespace clpersona::mockicd::executor {

/// A persona's program on the real driver. Only the holder of the driver's turn uses it.
class DriverProgram {
 public:
  DriverProgram(const compiler::Target& target, compiler::Units units)
      : target_(target), units_(std::move(units)) {}

  /// Builds at the first need. `sub_group_size` is the persona's; 0 for the whole group.
  cl_kernel kernel(const Driver& driver, const std::string& name, std::size_t sub_group_size);

 private:
  void check_faithful(const Driver& driver, const compiler::LinkedKernel& kernel);
  SourceNeeds needs_of(const Driver& driver, const compiler::LinkedKernel& kernel,
                       std::size_t sub_group_size) const;
  Owned<cl_program> build(const Driver& driver, const SourceNeeds& needs) const;
  Owned<cl_program> translate(const Driver& driver, const compiler::Unit& unit,
                              const SourceNeeds& needs, bool is_whole) const;

  const compiler::Target& target_;
  compiler::Units units_;
  std::optional<compiler::Executable> executable_;
  const Driver* driver_ = nullptr;                     ///< a forked process has another
  std::map<std::size_t, Owned<cl_program>> programs_;  ///< by the size of their sub-groups
  std::map<std::string, Owned<cl_kernel>> kernels_;
  std::string user_of_variables_;
  std::optional<std::size_t> home_of_variables_;  ///< a key of programs_
};

}  // namespace clpersona::mockicd::executor
