#include "mockicd/compiler/binary.hpp"

#include <algorithm>
#include <cstring>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace clpersona::mockicd::compiler {
namespace {

constexpr std::size_t checksum_size = 16;

/// Passes a record's fields to a BinaryWriter or a BinaryReader. Their order is the file format.
template <class Record, class Visit>
void visit_fields(Record& record, Visit& visit) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Parameter>) {
    visit(record.kind, record.name, record.type_name, record.address, record.access,
          record.qualifiers, record.size, record.is_vector_of_3, record.image_type);
  } else if constexpr (std::is_same_v<Type, KernelSignature>) {
    visit(record.name, record.parameters, record.attributes, record.required_work_group_size[0],
          record.required_work_group_size[1], record.required_work_group_size[2],
          record.required_sub_group_size);
  } else if constexpr (std::is_same_v<Type, Symbol>) {
    visit(record.name, record.linkage, record.storage, record.size, record.alignment,
          record.has_assembly, record.uses);
  } else if constexpr (std::is_same_v<Type, Module>) {
    visit(record.symbols, record.kernels);
  } else if constexpr (std::is_same_v<Type, EmbeddedHeader>) {
    visit(record.name, record.text);
  } else if constexpr (std::is_same_v<Type, IncludedFile>) {
    visit(record.path, record.hash);
  } else if constexpr (std::is_same_v<Type, Unit>) {
    visit(record.input.text, record.input.is_spirv, record.input.options, record.input.headers,
          record.is_compiled, record.included, record.preprocessed, record.log,
          record.language_version, record.has_cl_std_option, record.requires_uniform_work_groups,
          record.has_argument_info, record.module, record.optimized);
  } else {
    visit(record.type, record.key, record.units, record.shadowing_paths);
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
  explicit BinaryReader(std::string_view bytes) : remaining_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  std::string_view take(std::uint64_t size) {
    if (size > remaining_.size()) fail("the binary is truncated");
    const std::string_view taken = remaining_.substr(0, size);
    remaining_.remove_prefix(size);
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
    auto decoded = std::make_shared<Unit>();
    get(*decoded);
    unit = std::move(decoded);
  }

  std::string_view remaining_;
};

void check_symbols(const Module& module) {
  for (const Symbol& symbol : module.symbols) {
    const auto is_out_of_range = [&](std::uint32_t used) { return used >= module.symbols.size(); };
    if (symbol.alignment == 0 || std::ranges::any_of(symbol.uses, is_out_of_range)) {
      fail("the binary is damaged: its symbol table is invalid");
    }
  }
}

}  // namespace

std::string encode_binary(const Binary& binary, std::string_view owner) {
  BinaryWriter body;
  body(binary);
  BinaryWriter file;
  file.bytes.append(binary_magic).append(owner).append(hash_bytes(body.bytes));
  file(body.bytes);
  return std::move(file.bytes);
}

Binary decode_binary(std::string_view bytes, std::string_view owner) {
  if (!bytes.starts_with(binary_magic)) {
    fail("the binary was not created by this version of clpersona");
  }
  BinaryReader file(bytes.substr(binary_magic.size()));
  if (file.take(owner.size()) != owner) fail("the binary was built for a different device");
  const std::string_view checksum = file.take(checksum_size);
  const std::string_view body = file.take(file.word());
  if (hash_bytes(body) != checksum) fail("the binary is damaged: its checksum does not match");
  Binary binary;
  BinaryReader reader(body);
  reader(binary);
  for (const auto& unit : binary.units) {
    check_symbols(unit->module);
    if (unit->optimized) check_symbols(*unit->optimized);
  }
  return binary;
}

}  // namespace clpersona::mockicd::compiler
