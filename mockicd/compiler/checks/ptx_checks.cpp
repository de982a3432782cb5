#include "mockicd/compiler/checks/ptx_checks.hpp"

#include <set>

#include "mockicd/compiler/builtin_names.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/text_scanning.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

#include "mockicd/compiler/checks/tables/ptx.def"

using PtxNames = std::set<std::string, std::less<>>;

constexpr std::string_view ptx_name_letters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ%$";
constexpr std::string_view ptx_opcode_letters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.:";

struct PtxStatement {
  std::string text;  ///< without labels, guard and semicolon
  bool is_terminated;
  std::vector<std::string> constraints;
};

std::string_view take_run(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

/// `t<4>` declares t0 to t3, and a vector's name is followed by a component.
std::string_view register_stem(std::string_view name) {
  name = name.substr(0, name.find('.'));
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::string without_ptx_comments(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_comment = text.starts_with("//") || text.starts_with("/*");
    if (is_comment) {
      text = text_after(text.substr(2), text[1] == '/' ? "\n" : "*/");
      result += '\n';
    } else if (text.starts_with("${:uid}")) {
      text = text_after(text, "}");
    } else {
      result += text[0];
      text.remove_prefix(1);
    }
  }
  return result;
}

/// Adds the instructions of one piece to `statements`, and the names that it declares to `names`.
void read_ptx(std::string_view piece, std::vector<PtxStatement>& statements, PtxNames& names) {
  const std::vector<std::string> constraints = split(take_line(piece), ",");
  const std::string code = without_ptx_comments(piece);
  std::string_view rest = code;
  while (take_run(rest, " \t\r\n{};"), !rest.empty()) {
    const bool is_guard = rest.starts_with('@');
    std::string_view after_name = rest;
    take_run(after_name, "@! \t");
    const std::string_view name = take_run(after_name, ptx_name_letters);
    const bool is_label = trim(after_name).starts_with(':');
    if (is_guard || is_label) {
      names.emplace(register_stem(name));
      rest = is_guard ? after_name : text_after(after_name, ":");
      continue;
    }
    const bool ends_with_line = rest.starts_with(".loc ") || rest.starts_with('#');
    const std::string_view text = rest.substr(0, rest.find(ends_with_line ? '\n' : ';'));
    rest.remove_prefix(text.size());
    if (ends_with_line || text.starts_with('.')) {
      for (const std::string& word : split(text, " \t\r\n,<[.="))
        names.emplace(register_stem(word));
    } else {
      statements.push_back({std::string(trim(text)), !rest.empty(), constraints});
    }
  }
}

std::vector<std::string_view> ptx_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(mentions("{[(", text.substr(at, 1))) -
             static_cast<int>(mentions("}])", text.substr(at, 1)));
    if (text[at] != ',' || depth != 0) continue;
    operands.push_back(trim(text.substr(start, at - start)));
    start = at + 1;
  }
  if (!trim(text).empty()) operands.push_back(trim(text.substr(start)));
  return operands;
}

class PtxInstruction {
 public:
  explicit PtxInstruction(const PtxStatement& statement) : statement_(statement) {
    std::string_view rest = statement.text;
    std::string opcode;
    do {
      opcode += take_run(rest, ptx_opcode_letters);
      is_composed_ = rest.starts_with('$');
      rest = trim(rest);
    } while (rest.starts_with('.'));
    name_ = opcode.substr(0, opcode.find('.'));
    modifiers_ = split(std::string_view(opcode).substr(name_.size()), ".");
    operands_ = ptx_operands(rest);
  }

  void check_synchronisation() const {
    require(!is_listed(name_, "shfl vote") || has("sync") || is_composed_,
            "this device needs .sync");
  }

  void check_validity(const PtxNames& names) const {
    if (is_composed_) return;
    require(is_listed(name_, ptx_instructions), "this is not an instruction");
    require(statement_.is_terminated, "a semicolon is missing");
    require(name_ != "membar" || !modifiers_.empty(), "the level is missing");
    require(name_ != "bar" || !operands_.empty(), "an operand is missing");
    const auto* form = std::ranges::find_if(
        ptx_forms, [&](const PtxForm& row) { return is_listed(name_, row.names); });
    if (form == std::end(ptx_forms)) return;
    const std::string_view type = checked_type();
    require(operands_.size() >= form->least_operands && operands_.size() <= form->most_operands,
            "the number of operands is wrong");
    for (const std::string_view operand : operands_) {
      check_name(operand, names);
      if (form->is_uniform && !has("wide")) check_register(operand, type);
    }
    if (name_ == "ld") check_load();
    require(
        name_ != "mov" || !type.ends_with("64") || !is_listed(operands_[1], ptx_narrow_registers),
        "the special register has 32 bits");
  }

 private:
  bool has(std::string_view modifier) const {
    return std::ranges::count(modifiers_, modifier) != 0;
  }

  void require(bool holds, std::string_view problem) const {
    if (holds) return;
    throw Failure{Failure::Cause::source,
                  format("error: inline PTX \"{}\": {}\n",
                         printable_line(join(split(statement_.text.substr(0, 80)), " ")), problem),
                  "inline-ptx"};
  }

  /// Empty if the instruction has several types.
  std::string_view checked_type() const {
    std::vector<std::string_view> types;
    for (const std::string& modifier : modifiers_) {
      if (is_listed(modifier, ptx_types)) {
        types.emplace_back(modifier);
      } else {
        require(is_listed(modifier, ptx_modifiers),
                format("the modifier .{} is unknown", modifier));
      }
    }
    require(!types.empty(), "the type is missing");
    return types.size() == 1 ? types.front() : "";
  }

  /// The compiler's own symbols have a _ or a $ in their names.
  void check_name(std::string_view operand, const PtxNames& names) const {
    const std::string_view stem = register_stem(operand);
    if (stem.empty() || stem.find_first_not_of(ptx_name_letters) != std::string_view::npos ||
        (stem[0] >= '0' && stem[0] <= '9') || mentions(stem, "$")) {
      return;
    }
    const bool is_known = stem[0] == '%' ? is_listed(stem, ptx_registers) : mentions(stem, "_");
    require(is_known || names.contains(stem), format("{} is not declared", operand));
  }

  /// The letter of the register that the compiler gives to an operand such as $1, or else 0.
  char register_class(std::string_view operand) const {
    auto index = operand.starts_with('$') ? parse_unsigned(operand.substr(1)) : std::nullopt;
    const std::vector<std::string>& constraints = statement_.constraints;
    if (!index || *index >= constraints.size()) return 0;
    std::string_view constraint = constraints[*index];
    if (index = parse_unsigned(constraint); index && *index < constraints.size()) {
      constraint = constraints[*index];
    }
    take_run(constraint, "=&");
    return constraint.size() == 1 && mentions("hrlfd", constraint) ? constraint[0] : '\0';
  }

  void check_register(std::string_view operand, std::string_view type) const {
    constexpr std::pair<std::string_view, std::string_view> classes[] = {{"s16 u16 b16", "h"},
                                                                         {"s32 u32", "r"},
                                                                         {"s64 u64", "l"},
                                                                         {"b32 f32", "rf"},
                                                                         {"b64 f64", "ld"}};
    const char letter = register_class(operand);
    for (const auto& [types, letters] : classes) {
      require(
          letter == 0 || !is_listed(type, types) || letters.find(letter) != std::string_view::npos,
          format("the constraint \"{}\" does not suit the type .{}", letter, type));
    }
  }

  void check_load() const {
    require(!(has("v2") || has("v4")) || register_class(operands_.front()) == 0,
            "the result must be a vector");
  }

  const PtxStatement& statement_;
  std::string name_;
  std::vector<std::string> modifiers_;
  std::vector<std::string_view> operands_;
  bool is_composed_ = false;  ///< an operand may be pasted into the opcode
};

std::set<std::string_view> reached_symbols(const Module& module) {
  std::vector<const Symbol*> pending;
  for (const Symbol& symbol : module.symbols) {
    if (std::ranges::count(module.kernels, symbol.name, &KernelSignature::name) != 0) {
      pending.push_back(&symbol);
    }
  }
  std::set<std::string_view> reached;
  while (!pending.empty()) {
    const Symbol* symbol = pending.back();
    pending.pop_back();
    if (!reached.insert(symbol->name).second) continue;
    for (const std::uint32_t used : symbol->uses) pending.push_back(&module.symbols[used]);
  }
  return reached;
}

}  // namespace

void check_ptx(const std::vector<Assembly>& pieces, const Module& module, PtxChecks checks) {
  if (pieces.empty()) return;
  const std::set<std::string_view> reached = reached_symbols(module);
  std::vector<PtxStatement> statements;
  PtxNames names;
  for (const Symbol& symbol : module.symbols) names.emplace(register_stem(symbol.name));
  for (const Assembly& piece : pieces) {
    if (reached.contains(piece.function)) read_ptx(piece.text, statements, names);
  }
  for (const PtxStatement& statement : statements) {
    const PtxInstruction instruction(statement);
    if (checks.synchronisation) instruction.check_synchronisation();
    if (checks.validity) instruction.check_validity(names);
  }
}

}  // namespace clpersona::mockicd::compiler
