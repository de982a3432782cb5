#pragma once

// Reads a SPIR-V module's requirements and specialisation constants. llvm-spirv reads the rest.

#include <map>

#include "mockicd/compiler/target.hpp"

namespace clpersona::mockicd::compiler {

class SpirvModule {
 public:
  /// Throws Error unless the bytes are a SPIR-V header followed by complete instructions.
  explicit SpirvModule(std::string_view bytes);

  /// Throws Failure for a version, address width or capability that the device lacks.
  void check_against(const Target& target) const;

  /// The size in bytes of a specialisation constant, or 0 if none has this id.
  std::size_t constant_size(cl_uint id) const;

  /// Replaces the constant's default with `value`, which must have constant_size() bytes.
  void specialize(cl_uint id, std::string_view value);

  std::string bytes() const;

 private:
  struct Constant {
    std::size_t offset;  ///< of its instruction, in words
    std::size_t size;
  };

  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> capabilities_;
  std::size_t pointer_size_ = 0;
  std::multimap<cl_uint, Constant> constants_;
};

/// As CL_DEVICE_IL_VERSION names it: "SPIR-V_1.2". Empty unless the bytes start as a module does.
std::string spirv_version_name(std::string_view bytes);

}  // namespace clpersona::mockicd::compiler
