#include "mockicd/compiler/binary.hpp"

#include "mockicd/compiler/module_format.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace clpersona::mockicd::compiler {
namespace {

constexpr std::size_t checksum_size = 16;

struct BinaryFormat : ModuleFormat {
  template <class Record, class Visit>
  static void visit_fields(Record& record, Visit& visit) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Type, EmbeddedHeader>) {
      visit(record.name, record.text);
    } else if constexpr (std::is_same_v<Type, IncludedFile>) {
      visit(record.path, record.hash);
    } else if constexpr (std::is_same_v<Type, Unit>) {
      visit(record.input.text, record.input.is_spirv, record.input.options, record.input.headers,
            record.is_compiled, record.included, record.preprocessed, record.log,
            record.language_version, record.has_cl_std_option, record.requires_uniform_work_groups,
            record.has_argument_info, record.module, record.optimized);
    } else if constexpr (std::is_same_v<Type, Binary>) {
      visit(record.type, record.key, record.units, record.shadowing_paths);
    } else {
      ModuleFormat::visit_fields(record, visit);
    }
  }
};

using BinaryWriter = RecordWriter<BinaryFormat>;
using BinaryReader = RecordReader<BinaryFormat>;

}  // namespace

std::string encode_binary(const Binary& binary, std::string_view owner) {
  BinaryWriter body;
  body(binary);
  if (!binary.code.empty()) body(binary.code);
  BinaryWriter file;
  file.bytes.append(binary_magic).append(owner).append(hash_bytes(body.bytes));
  file(body.bytes);
  return std::move(file.bytes);
}

Binary decode_binary(std::string_view bytes, std::string_view owner) {
  if (!bytes.starts_with(binary_magic)) {
    fail("the binary was not created by this version of clpersona");
  }
  BinaryReader file(bytes.substr(binary_magic.size()), "the binary");
  if (file.take(owner.size()) != owner) fail("the binary was built for a different device");
  const std::string_view checksum = file.take(checksum_size);
  const std::string_view body = file.take(file.word());
  if (hash_bytes(body) != checksum) fail("the binary is damaged: its checksum does not match");
  Binary binary;
  BinaryReader reader(body, "the binary");
  reader(binary);
  if (!reader.is_at_end()) reader(binary.code);
  for (const auto& unit : binary.units) {
    check_symbols(unit->module);
    if (unit->optimized) check_symbols(*unit->optimized);
  }
  return binary;
}

}  // namespace clpersona::mockicd::compiler
