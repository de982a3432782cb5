#include "persona/json/json_node.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace clpersona::persona {
namespace {

/// The path is computed only when reading fails. Storing one per value would slow every start-up.
std::optional<std::string> path_within(const Json& owner, const Json* value) {
  if (&owner == value) return "";
  if (!owner.is_structured()) return std::nullopt;
  for (auto item = owner.begin(); item != owner.end(); ++item) {
    if (const auto rest = path_within(*item, value)) {
      return (owner.is_object() ? '.' + item.key() : format("[{}]", item - owner.begin())) + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

Node Node::inner(const Json& value) const {
  Node node = *this;
  node.value_ = &value;
  return node;
}

void Node::count_unpacked(std::size_t bytes) const {
  if (budget_ == nullptr) return;
  if (bytes > *budget_) {
    reject(format("once unpacked, the profile exceeds the limit of {}",
                  byte_size(max_unpacked_profile_bytes)));
  }
  *budget_ -= bytes;
}

bool Node::is_null() const { return value_->is_null(); }
bool Node::is_text() const { return value_->is_string(); }
bool Node::is_list() const { return value_->is_array(); }
bool Node::is_object() const { return value_->is_object(); }
bool Node::is_boolean() const { return value_->is_boolean(); }

const std::string& Node::text() const {
  if (!is_text()) expected("a string");
  return value_->get_ref<const std::string&>();
}

bool Node::boolean() const {
  if (!is_boolean()) expected("true or false");
  return value_->get<bool>();
}

std::uint64_t Node::number(std::uint64_t max_value) const {
  if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > max_value) {
    expected(format("a whole number from 0 to {}", max_value));
  }
  return value_->get<std::uint64_t>();
}

std::int64_t Node::signed_number(std::int64_t min_value, std::int64_t max_value) const {
  const bool fits = value_->is_number_unsigned()
                        ? std::cmp_less_equal(value_->get<std::uint64_t>(), max_value)
                        : value_->is_number_integer() && value_->get<std::int64_t>() >= min_value;
  if (!fits) expected(format("a whole number from {} to {}", min_value, max_value));
  return value_->get<std::int64_t>();
}

std::vector<Node> Node::items() const {
  if (!is_list()) expected("a list");
  std::vector<Node> nodes;
  nodes.reserve(value_->size());
  for (const Json& item : *value_) nodes.push_back(inner(item));
  return nodes;
}

std::vector<std::string> Node::texts() const {
  std::vector<std::string> found;
  if (!is_list()) expected("a list");
  for (const Json& item : *value_) found.push_back(inner(item).text());
  return found;
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  if (!is_object()) expected("an object");
  std::vector<std::pair<std::string, Node>> nodes;
  nodes.reserve(value_->size());
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    nodes.emplace_back(member.key(), inner(*member));
  }
  return nodes;
}

std::optional<Node> Node::find(std::string_view key) const {
  if (!is_object()) expected("an object");
  std::optional<Node> found;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    if (!equal_ignoring_case(member.key(), key)) continue;
    if (found) found->reject("this key appears twice");
    found = inner(*member);
  }
  return found;
}

Node Node::at(std::string_view key) const {
  const std::optional<Node> found = find(key);
  if (!found) reject(format("\"{}\" is missing", key));
  return *found;
}

void Node::allow_only(const std::vector<std::string_view>& keys) const {
  if (!is_object()) expected("an object");
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    const std::string& key = member.key();
    const auto is_key = [&](std::string_view known) { return equal_ignoring_case(known, key); };
    if (std::ranges::any_of(keys, is_key)) continue;
    const std::vector<std::string> names(keys.begin(), keys.end());
    const std::string similar = suggestion(key, names);
    inner(*member).reject("unknown key" +
                          (similar.empty() ? "; expected one of " + join(names, ", ") : similar));
  }
}

std::size_t Node::one_of(const std::vector<std::string>& names) const {
  const auto found = std::ranges::find(names, lower_case(trim(text())));
  if (found == names.end()) expected("one of " + join(names, ", "));
  return static_cast<std::size_t>(found - names.begin());
}

void Node::reject(std::string_view cause) const {
  fail("{}{}: {}", root_name_, path_within(*root_, value_).value_or(""), cause);
}

void Node::expected(std::string_view what) const {
  constexpr std::size_t max_quote_length = 60;
  const std::string found = value_->is_structured()
                                ? (is_list() ? "a list" : "an object")
                                : value_->dump(-1, ' ', true).substr(0, max_quote_length);
  reject(format("expected {}, found {}", what, found));
}

}  // namespace clpersona::persona
