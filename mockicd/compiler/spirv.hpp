#pragma once

// The little of SPIR-V that we read ourselves. llvm-spirv reads the rest.

#include <map>

#include "mockicd/compiler/target.hpp"

namespace clpersona::mockicd::compiler {

class SpirvModule {
 public:
  /// Throws Error unless the bytes are a header and whole instructions.
  explicit SpirvModule(std::string_view bytes);

  /// Throws Failure for a version, address width or capability that the device lacks.
  void check_against(const Target& target) const;

  /// The bytes that a specialisation constant takes; 0 when there is none of this id.
  std::size_t constant_size(cl_uint id) const;

  /// Makes this the constant's default. The value has constant_size() bytes.
  void specialize(cl_uint id, std::string_view value);

  std::string bytes() const;

 private:
  struct Constant {
    std::size_t place;  ///< of its instruction
    std::size_t size;
  };

  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> capabilities_;
  std::size_t pointer_size_ = 0;
  std::multimap<cl_uint, Constant> constants_;
};

}  // namespace clpersona::mockicd::compiler
