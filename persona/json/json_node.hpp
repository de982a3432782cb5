#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/json_text.hpp"

namespace clpersona::persona {

/// What a profile may take in memory, with all that it pads, repeats and borrows.
inline constexpr std::size_t max_unpacked_profile_bytes = std::size_t{128} << 20;

/// A value in a JSON document. Every accessor throws Error with the value's path and the cause.
class Node {
 public:
  explicit Node(const Json& root, const char* root_name = "$")
      : value_(&root), root_(&root), root_name_(root_name) {}

  /// From now on, count_unpacked() of this value and those inside it draws on `budget`.
  void set_budget(std::size_t& budget) { budget_ = &budget; }
  /// For a value that stands for more data than it spells out. Rejects it if the budget is used up.
  void count_unpacked(std::size_t bytes) const;

  const Json& json() const { return *value_; }
  bool is_null() const;
  bool is_text() const;
  bool is_list() const;
  bool is_object() const;
  bool is_boolean() const;

  const std::string& text() const;
  bool boolean() const;
  std::uint64_t number(std::uint64_t max_value) const;
  std::int64_t signed_number(std::int64_t min_value, std::int64_t max_value) const;
  std::vector<Node> items() const;
  std::vector<std::string> texts() const;
  std::vector<std::pair<std::string, Node>> members() const;

  /// Keys match in any letter case.
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;
  void allow_only(const std::vector<std::string_view>& keys) const;

  /// The index of this string in `names`.
  std::size_t one_of(const std::vector<std::string>& names) const;

  [[noreturn]] void reject(std::string_view cause) const;
  [[noreturn]] void expected(std::string_view what) const;

  /// Runs `read`, and prefixes any Error that it throws with this value's path.
  template <class Read>
  auto located(const Read& read) const {
    try {
      return read();
    } catch (const Error& error) {
      reject(error.what());
    }
  }

  /// Returns `parse` applied to this string, with errors prefixed as by located().
  template <class Parse>
  auto parsed(const Parse& parse) const {
    const std::string& written = text();
    return located([&] { return parse(written); });
  }

 private:
  Node inner(const Json& value) const;

  const Json* value_;
  const Json* root_;
  const char* root_name_;
  std::size_t* budget_ = nullptr;
};

}  // namespace clpersona::persona
