#pragma once

// Writes plain structs as bytes, and reads them back. A Format has two members:
//   is_compact                    numbers are LEB128 if it is true, and otherwise have 8 bytes;
//   visit_fields(record, visit)   calls visit() with the record's fields, in their stored order.

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace clpersona {

template <class Format>
class RecordWriter {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  std::string bytes;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (!std::is_scalar_v<T>) {
      Format::visit_fields(value, *this);
    } else if constexpr (auto word = static_cast<std::uint64_t>(value); Format::is_compact) {
      for (; word >= 0x80; word >>= 7) bytes += static_cast<char>(word | 0x80);
      bytes += static_cast<char>(word);
    } else {
      bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
    }
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::optional<T>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <class T>
  void put(const std::shared_ptr<const T>& item) {
    put(*item);
  }
};

/// Throws Error if the bytes end too soon. The caller checks what the values mean.
template <class Format>
class RecordReader {
 public:
  /// `subject` names the bytes in an error, such as "the binary".
  RecordReader(std::string_view bytes, std::string_view subject)
      : remaining_(bytes), subject_(subject) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  bool is_at_end() const { return remaining_.empty(); }

  std::string_view take(std::uint64_t size) {
    if (size > remaining_.size()) fail("{} is truncated", subject_);
    const std::string_view taken = remaining_.substr(0, size);
    remaining_.remove_prefix(size);
    return taken;
  }

  std::uint64_t word() {
    std::uint64_t value = 0;
    if constexpr (Format::is_compact) {
      for (int shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(take(1)[0]);
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) break;
      }
    } else {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    return value;
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(word());
    } else {
      Format::visit_fields(value, *this);
    }
  }
  void get(std::string& text) { text = take(word()); }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::uint64_t count = word(); count != 0; --count) get(items.emplace_back());
  }
  template <class T>
  void get(std::optional<T>& item) {
    if (word() != 0) get(item.emplace());
  }
  template <class T>
  void get(std::shared_ptr<const T>& item) {
    auto decoded = std::make_shared<T>();
    get(*decoded);
    item = std::move(decoded);
  }

  std::string_view remaining_;
  std::string_view subject_;
};

}  // namespace clpersona
