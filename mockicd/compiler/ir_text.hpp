#pragma once

// Helpers that scan textual LLVM IR and compute the layout of its types.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::mockicd::compiler {

/// Removes the first line from `text` and returns it.
std::string_view take_line(std::string_view& text);

/// Removes a name or a quoted string from the start of `text` and returns it unescaped.
std::string take_ir_name(std::string_view& text);

/// The comma-separated items inside the pair of brackets at the start of `text`.
std::vector<std::string_view> bracketed_items(std::string_view text);

/// The text after the first `marker`, or an empty view if there is none.
std::string_view text_after(std::string_view text, std::string_view marker);

/// The decimal number at the start of `text`, or 0 if there is none.
std::uint64_t leading_number(std::string_view text);

struct TypeLayout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
};

inline std::uint64_t align_offset(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Computes layouts by natural alignment, which all our targets use. clang writes any other
/// padding as explicit members.
class IrTypes {
 public:
  explicit IrTypes(std::size_t pointer_size) : pointer_{pointer_size, pointer_size} {}

  void define(std::string name, std::string_view body) { bodies_[std::move(name)] = body; }

  /// The layout of the type at the start of `text`. Throws Error.
  TypeLayout layout(std::string_view text) { return take_type(text, 0); }

 private:
  TypeLayout take_type(std::string_view& text, int depth);
  TypeLayout named_layout(const std::string& name, int depth);
  TypeLayout aggregate_layout(std::string_view text, int depth);

  TypeLayout pointer_;
  std::map<std::string, std::string_view> bodies_;
  std::map<std::string, TypeLayout> layouts_;
};

inline bool mentions(std::string_view text, std::string_view phrase) {
  return text.find(phrase) != std::string_view::npos;
}

}  // namespace clpersona::mockicd::compiler
