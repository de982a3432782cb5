#include "mockicd/compiler/ir_text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

constexpr int max_type_nesting = 256;

constexpr std::pair<std::string_view, std::uint64_t> float_sizes[] = {
    {"half", 2}, {"bfloat", 2}, {"float", 4}, {"double", 8}, {"fp128", 16}};

bool is_ir_name_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9') || character == '_' || character == '.' ||
         character == '$' || character == '-';
}

/// Returns the position of the bracket that closes the first one. Calls `on_comma` for each comma
/// between the two that is not nested deeper.
template <class OnComma>
std::size_t scan_bracket(std::string_view text, OnComma on_comma) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"') quoted = !quoted;
    if (quoted) continue;
    if (character == '(' || character == '[' || character == '{' || character == '<') ++depth;
    if ((character == ')' || character == ']' || character == '}' || character == '>') &&
        --depth == 0) {
      return at;
    }
    if (character == ',' && depth == 1) on_comma(at);
  }
  fail("clang's output has an unclosed bracket");
}

std::string_view take_bracket(std::string_view& text) {
  const std::string_view taken = text.substr(0, scan_bracket(text, [](std::size_t) {}) + 1);
  text.remove_prefix(taken.size());
  return taken;
}

TypeLayout scalar_layout(std::string_view word) {
  std::uint64_t size = 0;
  if (word.starts_with('i')) size = std::bit_ceil((leading_number(word.substr(1)) + 7) / 8);
  for (const auto& [name, bytes] : float_sizes) {
    if (name == word) size = bytes;
  }
  return {size, std::max<std::uint64_t>(size, 1)};
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string take_ir_name(std::string_view& text) {
  if (!text.starts_with('"')) {
    std::string name(text.begin(),
                     std::find_if_not(text.begin(), text.end(), is_ir_name_character));
    text.remove_prefix(name.size());
    return name;
  }
  std::string name;
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\') {
      name += text[at];
    } else if (const auto byte = from_hex(text.substr(at + 1, 2))) {
      name += *byte;
      at += 2;
    } else {
      name += text[at++];
    }
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  return name;
}

std::vector<std::string_view> bracketed_items(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 1;
  const auto end_item = [&](std::size_t at) {
    const std::string_view item = trim(text.substr(start, at - start));
    if (!item.empty()) items.push_back(item);
    start = at + 1;
  };
  end_item(scan_bracket(text, end_item));
  return items;
}

std::string_view text_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at != std::string_view::npos ? text.substr(at + marker.size()) : std::string_view();
}

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

TypeLayout IrTypes::take_type(std::string_view& text, int depth) {
  if (depth > max_type_nesting) fail("a type is nested more than {} levels deep", max_type_nesting);
  const bool is_named = text.starts_with('%');
  const bool is_bracketed = text.find_first_of("[{<") == 0;
  if (is_named) text.remove_prefix(1);
  const std::string head = is_bracketed ? std::string(take_bracket(text)) : take_ir_name(text);
  // Before LLVM 15 a pointer type names its pointee, which may be the struct being laid out. So
  // look for a pointer first, to avoid endless recursion.
  if (text.starts_with('*') || text.starts_with(" addrspace(") || text.starts_with(" (")) {
    return pointer_;
  }
  if (is_named) return named_layout(head, depth);
  if (is_bracketed) return aggregate_layout(head, depth);
  return head == "ptr" || head == "target" ? pointer_ : scalar_layout(head);
}

TypeLayout IrTypes::named_layout(const std::string& name, int depth) {
  if (const auto found = layouts_.find(name); found != layouts_.end()) return found->second;
  std::string_view body = bodies_[name];
  return layouts_[name] = take_type(body, depth + 1);
}

TypeLayout IrTypes::aggregate_layout(std::string_view text, int depth) {
  const bool is_packed = text.starts_with("<{");
  if (is_packed || text.starts_with('{')) {
    TypeLayout total;
    for (std::string_view item : bracketed_items(text.substr(is_packed ? 1 : 0))) {
      const TypeLayout member = take_type(item, depth + 1);
      const std::uint64_t alignment = is_packed ? 1 : member.alignment;
      total = {align_offset(total.size, alignment) + member.size,
               std::max(total.alignment, alignment)};
    }
    return {align_offset(total.size, total.alignment), total.alignment};
  }
  std::string_view element_text = text_after(text, " x ");
  const TypeLayout element = take_type(element_text, depth + 1);
  const std::uint64_t size = leading_number(text.substr(1)) * element.size;
  if (text.starts_with('[')) return {size, element.alignment};
  return {std::bit_ceil(size), std::bit_ceil(size)};
}

}  // namespace clpersona::mockicd::compiler
