#pragma once

#include "persona/model/language.hpp"

namespace clpersona::mockicd::compiler {

/// A device as its compiler sees it.
class Target {
 public:
  enum class Dialect : std::uint8_t { generic, ptx, amdgcn };

  explicit Target(const persona::Device& profile_device);

  /// Returns `language`, or the device's default if it is null.
  const persona::Language& effective_language(const persona::Language* language) const;

  /// Returns the build log line recorded in `fact`, or else `fallback`, with `subject` for its {}.
  std::string log_line(persona::CompilerFact fact, std::string_view fallback,
                       std::string_view subject) const;

  const persona::Device& device;
  const persona::CompilerFacts facts;
  const Dialect dialect;
  const std::size_t pointer_size;
  /// Devices with equal fingerprints can load each other's binaries.
  const std::string fingerprint;
};

}  // namespace clpersona::mockicd::compiler
