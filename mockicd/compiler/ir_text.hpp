#pragma once

// The pieces of LLVM's text form, and the sizes of its types.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::mockicd::compiler {

/// Takes the first line off `text`.
std::string_view take_line(std::string_view& text);

/// Takes a name or a quoted string off the start of `text`, with its escapes undone.
std::string take_ir_name(std::string_view& text);

/// The comma-separated items within the bracket that starts `text`.
std::vector<std::string_view> bracketed_items(std::string_view text);

/// What follows the first `marker`; empty when there is none.
std::string_view text_after(std::string_view text, std::string_view marker);

/// The digits that start `text`; 0 when there are none.
std::uint64_t leading_number(std::string_view text);

struct TypeLayout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
};

inline std::uint64_t aligned(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Every type is naturally aligned on our targets, and clang spells out any other padding.
class IrTypes {
 public:
  explicit IrTypes(std::size_t pointer_size) : pointer_{pointer_size, pointer_size} {}

  void define(std::string name, std::string_view body) { bodies_[std::move(name)] = body; }

  /// Of the type that starts `text`. Throws Error.
  TypeLayout layout(std::string_view text) { return take_type(text, 0); }

 private:
  TypeLayout take_type(std::string_view& text, int depth);
  TypeLayout named(const std::string& name, int depth);
  TypeLayout bracketed(std::string_view text, int depth);

  TypeLayout pointer_;
  std::map<std::string, std::string_view> bodies_;
  std::map<std::string, TypeLayout> known_;
};

}  // namespace clpersona::mockicd::compiler
