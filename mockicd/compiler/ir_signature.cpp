#include "mockicd/compiler/ir_signature.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

template <class Value>
using Spelling = std::pair<std::string_view, Value>;

/// Indexed by the numbers in kernel_arg_addr_space, which are the same on every target.
constexpr cl_kernel_arg_address_qualifier address_spaces[] = {
    CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
    CL_KERNEL_ARG_ADDRESS_LOCAL};

constexpr Spelling<cl_uint> access_spellings[] = {{"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
                                                  {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
                                                  {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE}};

constexpr Spelling<cl_uint> qualifier_spellings[] = {{"const", CL_KERNEL_ARG_TYPE_CONST},
                                                     {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                                     {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
                                                     {"pipe", CL_KERNEL_ARG_TYPE_PIPE}};

constexpr Spelling<std::string_view> integer_spellings[] = {
    {"i8", "char"}, {"i16", "short"}, {"i32", "int"}, {"i64", "long"}};

template <class Value, std::size_t count>
Value find_by_prefix(const Spelling<Value> (&table)[count], std::string_view text, Value fallback) {
  for (const auto& [prefix, value] : table) {
    if (text.starts_with(prefix)) return value;
  }
  return fallback;
}

/// The metadata nodes attached to one function.
class FunctionMetadata {
 public:
  FunctionMetadata(std::string_view line, const IrMetadata& metadata)
      : line_(line), metadata_(metadata) {}

  std::vector<std::string_view> items(std::string_view name) const {
    const std::string_view number = text_after(line_, format(" !{} !", name));
    const auto node = metadata_.find(leading_number(number));
    if (number.empty() || node == metadata_.end()) return {};
    return bracketed_items(node->second);
  }

  /// The node's strings or integers, as text.
  std::vector<std::string> words(std::string_view name) const {
    std::vector<std::string> result;
    for (const std::string_view item : items(name)) {
      std::string_view word = text_after(item, item.starts_with('!') ? "!" : " ");
      result.push_back(take_ir_name(word));
    }
    return result;
  }

 private:
  std::string_view line_;
  const IrMetadata& metadata_;
};

Parameter::Kind kind_of(const Parameter& parameter, std::string_view base_type,
                        std::string_view ir_type) {
  using enum Parameter::Kind;
  if ((parameter.qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) return pipe;
  if (parameter.access != CL_KERNEL_ARG_ACCESS_NONE) return image;
  if (parameter.address == CL_KERNEL_ARG_ADDRESS_LOCAL) return local;
  if (base_type == "sampler_t") return sampler;
  if (base_type == "queue_t") return queue;
  if (parameter.address != CL_KERNEL_ARG_ADDRESS_PRIVATE) return buffer;
  return ir_type.starts_with('%') || ir_type.starts_with('{') ? structure : scalar;
}

/// A struct is passed as a pointer, with the struct's type in a byval or byref attribute.
std::string_view passed_type(std::string_view declaration) {
  for (const std::string_view attribute : {" byval(", " byref("}) {
    const std::string_view type = text_after(declaration, attribute);
    if (!type.empty()) return type;
  }
  return declaration;
}

std::vector<Parameter> read_parameters(const std::vector<std::string_view>& declarations,
                                       const FunctionMetadata& attached, IrTypes& types) {
  const auto column = [&](std::string_view name) {
    std::vector<std::string> words = attached.words(name);
    words.resize(declarations.size());
    return words;
  };
  if (attached.items("kernel_arg_addr_space").size() != declarations.size()) {
    fail("a kernel argument has an empty type");
  }
  const auto spaces = column("kernel_arg_addr_space");
  const auto accesses = column("kernel_arg_access_qual");
  const auto type_names = column("kernel_arg_type");
  const auto base_types = column("kernel_arg_base_type");
  const auto qualifiers = column("kernel_arg_type_qual");
  const auto names = column("kernel_arg_name");

  std::vector<Parameter> parameters(declarations.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    Parameter& parameter = parameters[index];
    const std::string_view ir_type = passed_type(declarations[index]);
    parameter.name = names[index];
    parameter.type_name = type_names[index];
    parameter.address = address_spaces[leading_number(spaces[index]) % std::size(address_spaces)];
    parameter.access =
        find_by_prefix<cl_uint>(access_spellings, accesses[index], CL_KERNEL_ARG_ACCESS_NONE);
    for (const std::string& word : split(qualifiers[index])) {
      parameter.qualifiers |= find_by_prefix<cl_uint>(qualifier_spellings, word, 0);
    }
    parameter.kind = kind_of(parameter, base_types[index], ir_type);
    parameter.size = types.layout(parameter.is_by_value() ? ir_type : "ptr").size;
    parameter.is_vector_of_3 = parameter.is_by_value() && ir_type.starts_with("<3 x ");
    if (parameter.kind == Parameter::Kind::image) {
      parameter.image_type = persona::image_type_named(base_types[index]);
    }
  }
  return parameters;
}

/// Returns the OpenCL C name of a vec_type_hint: "uint4" for `<4 x i32> undef` and `i32 0`.
std::string hint_type_name(std::string_view type, std::string_view is_signed) {
  const bool is_vector = type.starts_with('<');
  std::string_view rest = is_vector ? text_after(type, " x ") : type;
  const std::string element = take_ir_name(rest);
  return format("{}{}{}", element.starts_with('i') && is_signed.ends_with('0') ? "u" : "",
                find_by_prefix<std::string_view>(integer_spellings, element, element),
                is_vector ? std::to_string(leading_number(type.substr(1))) : "");
}

std::string read_attributes(const FunctionMetadata& attached) {
  std::vector<std::string> attributes;
  if (const auto hint = attached.items("vec_type_hint"); hint.size() == 2) {
    attributes.push_back(format("vec_type_hint({})", hint_type_name(hint[0], hint[1])));
  }
  for (const char* name :
       {"work_group_size_hint", "reqd_work_group_size", "intel_reqd_sub_group_size"}) {
    const auto numbers = attached.words(name);
    if (!numbers.empty()) attributes.push_back(format("{}({})", name, join(numbers, ",")));
  }
  return join(attributes, " ");
}

}  // namespace

KernelSignature read_signature(std::string_view line, const IrMetadata& metadata, IrTypes& types) {
  const FunctionMetadata attached(line, metadata);
  std::string_view rest = text_after(line, "@");
  KernelSignature signature{.name = take_ir_name(rest), .attributes = read_attributes(attached)};
  signature.parameters = read_parameters(bracketed_items(rest), attached, types);
  if (const auto sizes = attached.words("reqd_work_group_size"); sizes.size() == 3) {
    std::ranges::transform(sizes, signature.required_work_group_size.begin(), leading_number);
  }
  if (const auto size = attached.words("intel_reqd_sub_group_size"); !size.empty()) {
    signature.required_sub_group_size = leading_number(size.front());
  }
  return signature;
}

}  // namespace clpersona::mockicd::compiler
