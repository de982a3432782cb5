#include "mockicd/lower/code/layout.hpp"

#include <algorithm>
#include <bit>

#include "support/format.hpp"

namespace clpersona::mockicd::lower {
namespace {

constexpr std::size_t max_parts = std::size_t{1} << 16;
constexpr unsigned space_count = 6;

struct TargetSpaces {
  std::string_view triple;
  Space by_number[space_count];
};

/// From clang's lib/Basic/Targets. PTX's private memory shares number 0 with generic pointers.
constexpr TargetSpaces target_spaces[] = {
    {"amdgcn",
     {Space::generic, Space::global, Space::global, Space::local, Space::constant,
      Space::private_memory}},
    {"nvptx",
     {Space::generic, Space::global, Space::global, Space::local, Space::constant,
      Space::private_memory}},
    {"",
     {Space::private_memory, Space::global, Space::constant, Space::local, Space::generic,
      Space::global}},
};

const Space* spaces_of_target(std::string_view triple) {
  const auto matches = [&](const TargetSpaces& row) { return triple.starts_with(row.triple); };
  return std::ranges::find_if(target_spaces, matches)->by_number;
}

}  // namespace

Part Part::with_sign(bool is_signed) const {
  if (type.is_pointer()) return address().with_sign(is_signed);
  return engine::is_integer(scalar()) ? as(engine::integer_of_size(size_of(scalar()), is_signed))
                                      : *this;
}

Part integer_shape(unsigned bits) {
  if (bits == 1) return {{Scalar::boolean}, 1};
  return {{engine::integer_of_size(std::bit_ceil((bits + 7) / 8), false)}, bits};
}

Part shape_of(Scalar scalar) {
  return {{scalar}, scalar == Scalar::boolean ? 1 : static_cast<unsigned>(8 * size_of(scalar))};
}

Layout::Layout(llvm::Module module)
    : data(llvm::GetModuleDataLayout(module)),
      context_(llvm::GetModuleContext(module)),
      folder_(llvm::CreateBuilderInContext(context_)),
      spaces_(spaces_of_target(llvm::GetTarget(module))) {}

const Parts& Layout::shape(llvm::Type type) {
  const auto found = shapes_.find(type);
  return found != shapes_.end() ? found->second
                                : shapes_.emplace(type, find_shape(type)).first->second;
}

Parts Layout::find_shape(llvm::Type type) {
  Parts parts;
  switch (llvm::GetTypeKind(type)) {
    case TypeKind::void_type:
      return {};
    case TypeKind::half:
      return {shape_of(Scalar::f16)};
    case TypeKind::single:
      return {shape_of(Scalar::f32)};
    case TypeKind::double_type:
      return {shape_of(Scalar::f64)};
    case TypeKind::pointer:
    case TypeKind::target_extension:
      return {{{Scalar::none, 1, space_of(type)},
               static_cast<unsigned>(8 * llvm::StoreSizeOfType(data, type))}};
    case TypeKind::integer: {
      const unsigned width = llvm::GetIntTypeWidth(type);
      if (width <= 64) return {integer_shape(width)};
      for (unsigned bit = 0; bit < width; bit += 64) {
        parts.push_back({{Scalar::u64}, std::min(64U, width - bit)});
      }
      return parts;
    }
    case TypeKind::structure:
    case TypeKind::array:
    case TypeKind::vector:
      for (unsigned index = 0; index < element_count(type); ++index) {
        const Parts& element = shape(element_type(type, index));
        parts.insert(parts.end(), element.begin(), element.end());
        if (parts.size() > max_parts) throw Unsupported{"a value of this size"};
      }
      return parts;
    default:
      throw Unsupported{format("the type {}", llvm::PrintTypeToString(type))};
  }
}

std::vector<Layout::Member> Layout::members(llvm::Type type) const {
  const TypeKind kind = llvm::GetTypeKind(type);
  if (kind != TypeKind::structure && kind != TypeKind::array) return {{type, 0}};
  std::vector<Member> all;
  for (unsigned index = 0; index < element_count(type); ++index) {
    for (const Member& member : members(element_type(type, index))) {
      all.push_back({member.type, member.offset + element_offset(type, index)});
    }
  }
  return all;
}

std::uint64_t Layout::element_offset(llvm::Type type, unsigned index) const {
  if (llvm::GetTypeKind(type) == TypeKind::structure)
    return llvm::OffsetOfElement(data, type, index);
  return index * llvm::ABISizeOfType(data, llvm::GetElementType(type));
}

Space Layout::space_of(llvm::Type pointer) const {
  if (llvm::GetTypeKind(pointer) != TypeKind::pointer) return Space::global;
  const unsigned number = llvm::GetPointerAddressSpace(pointer);
  return number < space_count ? spaces_[number] : Space::global;
}

std::vector<std::uint64_t> Layout::constant_bits(llvm::Value scalar) {
  const Parts& parts = shape(llvm::TypeOf(scalar));
  if (engine::is_floating(parts.front().scalar())) {
    scalar = llvm::BuildCast(folder_, Opcode::bit_cast, scalar,
                             llvm::IntTypeInContext(context_, parts.front().bits), "");
  }
  if (parts.size() == 1) return {llvm::ConstIntGetZExtValue(scalar)};
  std::vector<std::uint64_t> words;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    llvm::Value shifted = llvm::BuildBinOp(folder_, Opcode::lshr, scalar,
                                           llvm::ConstInt(llvm::TypeOf(scalar), 64 * index, 0), "");
    words.push_back(llvm::ConstIntGetZExtValue(llvm::BuildCast(
        folder_, Opcode::trunc, shifted, llvm::IntTypeInContext(context_, 64), "")));
  }
  return words;
}

}  // namespace clpersona::mockicd::lower
