#pragma once

#include "persona/model/language.hpp"

namespace clpersona::mockicd::compiler {

/// A device as its compiler sees it.
class Target {
 public:
  enum class Dialect : std::uint8_t { generic, ptx, amdgcn };

  explicit Target(const persona::Device& its_device);

  /// `language`, or for null the device's default.
  const persona::Language& in_force(const persona::Language* language) const;

  /// The log's line that this fact holds, or else `otherwise`, with `culprit` in place of {}.
  std::string log_line(persona::CompilerFact fact, std::string_view otherwise,
                       std::string_view culprit) const;

  const persona::Device& device;
  const persona::CompilerFacts facts;
  const Dialect dialect;
  const std::size_t pointer_size;
  /// The same for devices that load each other's binaries.
  const std::string fingerprint;
};

}  // namespace clpersona::mockicd::compiler
