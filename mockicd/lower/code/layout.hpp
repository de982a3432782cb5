#pragma once

// How LLVM's types map to the engine's registers and to memory.

#include <unordered_map>

#include "mockicd/engine/code/code.hpp"
#include "mockicd/lower/code/ir.hpp"

namespace clpersona::mockicd::lower {

namespace code = engine::code;
using engine::Scalar;
using engine::Space;
using engine::Type;

/// A scalar or a pointer. An aggregate is the parts of its elements, and an integer of more than 64
/// bits has a part for each 64, the lowest first.
struct Part {
  /// The same bits as another type of the same size.
  Part as(Scalar scalar) const { return {{scalar}, bits, id}; }
  Part with_sign(bool is_signed) const;
  /// A pointer's address, as a ulong. Any other part is itself.
  Part address() const { return type.is_pointer() ? Part{{Scalar::u64}, 64, id} : *this; }
  Scalar scalar() const { return type.scalar; }
  /// Whether it is an integer with fewer bits than its type. The others are zero.
  bool is_odd() const { return engine::is_integer(scalar()) && bits != 8 * size_of(scalar()); }

  Type type;
  unsigned bits = 0;  ///< a pointer's are those that it has in memory
  code::RegisterId id = 0;
  code::RegisterId region = 0;  ///< of a pointer
};

using Parts = std::vector<Part>;

/// A part without registers, of the smallest unsigned type that holds so many bits.
Part integer_shape(unsigned bits);
Part shape_of(Scalar scalar);

class Layout {
 public:
  /// A scalar, a pointer or a vector within a value.
  struct Member {
    llvm::Type type;
    std::uint64_t offset;
  };

  explicit Layout(llvm::Module module);

  /// The parts of a value of this type, without registers. Throws Unsupported.
  const Parts& shape(llvm::Type type);
  std::vector<Member> members(llvm::Type type) const;
  std::uint64_t element_offset(llvm::Type type, unsigned index) const;
  Space space_of(llvm::Type pointer) const;
  /// The bits of each part of an integer or floating-point constant.
  std::vector<std::uint64_t> constant_bits(llvm::Value scalar);

  const llvm::TargetData data;

 private:
  Parts find_shape(llvm::Type type);

  llvm::Context context_;
  llvm::Builder folder_;  ///< has no position, because it only folds constants
  const Space* spaces_;
  std::unordered_map<llvm::Type, Parts> shapes_;
};

}  // namespace clpersona::mockicd::lower
