#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/json_text.hpp"

namespace clpersona::persona {

/// A place in a JSON document. Every reader throws Error with its path and the cause.
class Node {
 public:
  explicit Node(const Json& root, const char* root_name = "$")
      : value_(&root), root_(&root), root_name_(root_name) {}

  const Json& json() const { return *value_; }
  bool is_null() const;
  bool is_text() const;
  bool is_list() const;
  bool is_object() const;
  bool is_boolean() const;

  const std::string& text() const;
  bool boolean() const;
  std::uint64_t number(std::uint64_t highest) const;
  std::int64_t signed_number(std::int64_t lowest, std::int64_t highest) const;
  std::vector<Node> items() const;
  std::vector<std::string> texts() const;
  std::vector<std::pair<std::string, Node>> members() const;

  /// Keys match in any letter case.
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;
  void allow_only(const std::vector<std::string>& keys) const;

  /// The position of this text among `names`.
  std::size_t one_of(const std::vector<std::string>& names) const;

  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void expected(std::string_view what) const;

  /// Runs `read`, and puts this path in front of its Error.
  template <class Read>
  auto located(const Read& read) const {
    try {
      return read();
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

  /// `parse` applied to this text.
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
};

}  // namespace clpersona::persona
