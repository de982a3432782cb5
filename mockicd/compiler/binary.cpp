#include "mockicd/compiler/binary.hpp"

#include <algorithm>
#include <cstring>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace clpersona::mockicd::compiler {
namespace {

constexpr std::size_t checksum_size = 16;

/// Hands a record's fields, in their order in a binary, to a BinaryWriter or a BinaryReader.
template <class Record, class Visit>
void visit_fields(Record& it, Visit& visit) {
  using Plain = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Plain, Parameter>) {
    visit(it.kind, it.name, it.type_name, it.address, it.access, it.qualifiers, it.size,
          it.is_vector_of_3, it.image_type);
  } else if constexpr (std::is_same_v<Plain, KernelSignature>) {
    visit(it.name, it.parameters, it.attributes, it.required_group[0], it.required_group[1],
          it.required_group[2], it.required_sub_group);
  } else if constexpr (std::is_same_v<Plain, Symbol>) {
    visit(it.name, it.linkage, it.place, it.size, it.alignment, it.has_assembly, it.uses);
  } else if constexpr (std::is_same_v<Plain, Module>) {
    visit(it.symbols, it.kernels);
  } else if constexpr (std::is_same_v<Plain, Header>) {
    visit(it.name, it.text);
  } else if constexpr (std::is_same_v<Plain, IncludedFile>) {
    visit(it.path, it.hash);
  } else if constexpr (std::is_same_v<Plain, Unit>) {
    visit(it.input.text, it.input.is_spirv, it.input.options, it.input.headers, it.is_compiled,
          it.included, it.preprocessed, it.log, it.language_version, it.names_language,
          it.forces_uniform_groups, it.has_argument_info, it.module, it.optimized);
  } else {
    visit(it.type, it.key, it.units, it.rivals);
  }
}

class BinaryWriter {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  std::string bytes;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const auto word = static_cast<std::uint64_t>(value);
      bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
    } else {
      visit_fields(value, *this);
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
  void put(const std::optional<Module>& module) {
    put(module.has_value());
    if (module) put(*module);
  }
  void put(const std::shared_ptr<const Unit>& unit) { put(*unit); }
};

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) fail("the binary is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t word() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(word());
    } else {
      visit_fields(value, *this);
    }
  }
  void get(std::string& text) { text = take(word()); }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::uint64_t count = word(); count != 0; --count) get(items.emplace_back());
  }
  void get(std::optional<Module>& module) {
    if (word() != 0) get(module.emplace());
  }
  void get(std::shared_ptr<const Unit>& unit) {
    auto fresh = std::make_shared<Unit>();
    get(*fresh);
    unit = std::move(fresh);
  }

  std::string_view rest_;
};

void check_references(const Module& module) {
  for (const Symbol& symbol : module.symbols) {
    const auto is_stray = [&](std::uint32_t used) { return used >= module.symbols.size(); };
    if (symbol.alignment == 0 || std::ranges::any_of(symbol.uses, is_stray)) {
      fail("the binary is damaged");
    }
  }
}

}  // namespace

std::string encode_binary(const Binary& binary, std::string_view owner) {
  BinaryWriter body;
  body(binary);
  BinaryWriter whole;
  whole.bytes.append(binary_magic).append(owner).append(hash_bytes(body.bytes));
  whole(body.bytes);
  return std::move(whole.bytes);
}

Binary decode_binary(std::string_view bytes, std::string_view owner) {
  if (!bytes.starts_with(binary_magic))
    fail("the binary was not made by this version of clpersona");
  BinaryReader whole(bytes.substr(binary_magic.size()));
  if (whole.take(owner.size()) != owner) fail("the binary was made for another device");
  const std::string_view checksum = whole.take(checksum_size);
  const std::string_view body = whole.take(whole.word());
  if (hash_bytes(body) != checksum) fail("the binary is damaged");
  Binary binary;
  BinaryReader reader(body);
  reader(binary);
  for (const auto& unit : binary.units) {
    check_references(unit->module);
    if (unit->optimized) check_references(*unit->optimized);
  }
  return binary;
}

}  // namespace clpersona::mockicd::compiler
