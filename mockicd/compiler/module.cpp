#include "mockicd/compiler/module.hpp"

#include <algorithm>
#include <unordered_map>

#include "mockicd/compiler/ir_signature.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using Linkage = Symbol::Linkage;

/// Matched as prefixes, so "weak" also covers "weak_odr".
constexpr std::pair<std::string_view, Linkage> linkage_keywords[] = {
    {"extern", Linkage::declared},  {"internal", Linkage::internal},
    {"private", Linkage::internal}, {"available_externally", Linkage::internal},
    {"linkonce", Linkage::weak},    {"weak", Linkage::weak},
    {"common", Linkage::weak},      {"appending", Linkage::weak}};

constexpr std::string_view define_keyword = "define ";
/// From version 21, clang moves a kernel's body to a function whose name has this prefix. The two
/// are read as one symbol.
constexpr std::string_view kernel_body_prefix = "__clang_ocl_kern_imp_";

Linkage linkage_of(std::string_view words) {
  for (const auto& [word, linkage] : linkage_keywords) {
    if (words.starts_with(word)) return linkage;
  }
  return Linkage::exported;
}

bool line_contains(std::string_view line, std::string_view part) {
  return line.find(part) != std::string_view::npos;
}

/// Excludes the kernels that clang generates for blocks passed to enqueue_kernel, and a kernel's
/// body, which clang 21 marks as a kernel for PTX. The optimiser would drop the call to it.
bool defines_kernel(std::string_view line) {
  return line_contains(line, "_kernel void @") && !line_contains(line, "_block_invoke") &&
         !line_contains(line, kernel_body_prefix);
}

class ModuleReader {
 public:
  explicit ModuleReader(std::size_t pointer_size) : types_(pointer_size) {}

  Module read(std::string_view ir) {
    std::map<std::uint32_t, std::string_view> kernel_lines;
    while (!ir.empty()) {
      const std::string_view line = take_line(ir);
      std::string_view rest = line.substr(line.empty() ? 0 : 1);
      if (line.starts_with('%')) {
        std::string name = take_ir_name(rest);
        types_.define(std::move(name), text_after(rest, " = type "));
      } else if (line.starts_with('@') && !line.starts_with("@llvm.")) {
        read_variable(rest);
      } else if (line.starts_with(define_keyword)) {
        const std::uint32_t index = read_function(line, ir);
        if (defines_kernel(line)) kernel_lines[index] = line;
      } else if (line.starts_with('!') && rest.find_first_of("0123456789") == 0) {
        if (line_contains(line, "{")) metadata_[leading_number(rest)] = line.substr(line.find('{'));
      }
    }
    for (const auto& [index, line] : kernel_lines) {
      module_.kernels.push_back(read_signature(line, metadata_, types_));
    }
    for (Symbol& symbol : module_.symbols) {
      std::ranges::sort(symbol.uses);
      symbol.uses.erase(std::unique(symbol.uses.begin(), symbol.uses.end()), symbol.uses.end());
    }
    return std::move(module_);
  }

 private:
  std::uint32_t take_symbol(std::string_view& text) {
    const auto next = static_cast<std::uint32_t>(module_.symbols.size());
    std::string name = take_ir_name(text);
    if (name.starts_with(kernel_body_prefix)) name.erase(0, kernel_body_prefix.size());
    const auto [entry, is_new] = symbol_indices_.try_emplace(std::move(name), next);
    if (is_new) module_.symbols.push_back({.name = entry->first});
    return entry->second;
  }

  void record_uses(std::uint32_t user, std::string_view text) {
    if (!line_contains(text, "@")) return;
    for (std::size_t at = 0; (at = text.find_first_of("@\"")) != std::string_view::npos;) {
      const bool is_string = text[at] == '"';
      text.remove_prefix(at + 1);
      if (is_string) {
        text = text_after(text, "\"");
      } else {
        const std::uint32_t used = take_symbol(text);
        module_.symbols[user].uses.push_back(used);
      }
    }
  }

  void read_variable(std::string_view text) {
    const std::uint32_t index = take_symbol(text);
    const std::size_t constant_keyword = text.find(" constant ");
    const std::size_t keyword = std::min(constant_keyword, text.find(" global "));
    const std::string_view head = text.substr(0, keyword);
    Symbol& symbol = module_.symbols[index];
    symbol.linkage = linkage_of(text_after(text, " = "));
    symbol.storage = line_contains(head, "addrspace(3)") ? Symbol::Storage::local
                     : keyword == constant_keyword       ? Symbol::Storage::constant
                                                         : Symbol::Storage::global;
    if (keyword != std::string_view::npos) {
      const TypeLayout layout = types_.layout(text_after(text.substr(keyword + 1), " "));
      symbol.size = layout.size;
      symbol.alignment = layout.alignment;
    }
    record_uses(index, text);
  }

  std::uint32_t read_function(std::string_view line, std::string_view& ir) {
    std::string_view rest = text_after(line, "@");
    const bool is_kernel_body = rest.starts_with(kernel_body_prefix);
    const std::uint32_t index = take_symbol(rest);
    const std::string own_body = format("@{}{}(", kernel_body_prefix, module_.symbols[index].name);
    if (!is_kernel_body) {
      module_.symbols[index].linkage = linkage_of(line.substr(define_keyword.size()));
    }
    for (std::string_view body; !ir.empty() && (body = take_line(ir)) != "}";) {
      if (is_kernel_body || !line_contains(body, own_body)) record_uses(index, body);
      // An empty asm statement is only an optimisation barrier, which every compiler accepts.
      const std::string_view statement = text_after(text_after(body, " asm "), "\"");
      if (!statement.empty() && statement[0] != '"') module_.symbols[index].has_assembly = true;
    }
    return index;
  }

  Module module_;
  IrTypes types_;
  IrMetadata metadata_;
  std::unordered_map<std::string, std::uint32_t> symbol_indices_;
};

}  // namespace

Module read_module(std::string_view ir, std::size_t pointer_size) {
  return ModuleReader(pointer_size).read(ir);
}

std::string internalize_functions(std::string_view ir) {
  constexpr std::string_view ptx_kernel = "ptx_kernel ";
  std::string result;
  result.reserve(ir.size());
  while (!ir.empty()) {
    std::string_view line = take_line(ir);
    if (line.starts_with(define_keyword) && !defines_kernel(line)) {
      for (const std::string_view word :
           {"define ", "internal ", "available_externally ", "linkonce_odr ", "weak_odr ", "weak ",
            "dso_local ", "hidden ", "protected ", "ptx_kernel "}) {
        if (line.starts_with(word)) line.remove_prefix(word.size());
      }
      result += "define internal ";
    } else if (const std::size_t at = line.substr(0, line.find('@')).find(ptx_kernel);
               line.starts_with(define_keyword) && at != std::string_view::npos) {
      // clang 20 calls such a kernel as spir_kernel, and the optimiser drops a call that differs.
      result.append(line.substr(0, at)) += "spir_kernel ";
      line.remove_prefix(at + ptx_kernel.size());
    }
    result.append(line) += '\n';
  }
  return result;
}

}  // namespace clpersona::mockicd::compiler
