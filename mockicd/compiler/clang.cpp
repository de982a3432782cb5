#include "mockicd/compiler/clang.hpp"

#include <algorithm>
#include <filesystem>

#include "mockicd/compiler/binary.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/ir_text.hpp"
#include "mockicd/compiler/toolchain.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view dependency_mark = "clpersona-includes";
/// Embedded headers lie this deep in the scratch folder, so that a name may start with "../".
constexpr std::string_view header_folder = "/h/h/h/h/";

/// What clang says of a function that Declarations::all may declare.
constexpr std::string_view undeclared_phrases[] = {"undeclared", "implicit declaration",
                                                   "no matching function", "is ambiguous",
                                                   "unknown type name 'intel_"};

bool mentions(std::string_view text, std::string_view phrase) {
  return text.find(phrase) != std::string_view::npos;
}

Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// For a processor that this clang does not know: the newest older one among those that it lists.
std::string stand_in_processor(const std::string& wanted, std::string_view complaint) {
  const auto age = [](const std::string& name) { return std::pair(name.size(), name); };
  std::string best = "gfx600";
  for (const std::string& name : split(text_after(complaint, "values are:"), ", \n")) {
    if (name.starts_with("gfx") && age(name) < age(wanted) && age(best) < age(name)) best = name;
  }
  return best;
}

/// The files of a Makefile rule, as clang escapes them.
std::vector<std::string> rule_files(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t at = 0; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

/// Takes out clang's OpenCL headers. Its other headers, such as stdint.h, no driver has.
void drop_own_headers(std::vector<std::string>& files) {
  const auto is_own = [](const std::string& file) {
    return file.ends_with("/opencl-c-base.h") || file.ends_with("/opencl-c.h");
  };
  const auto own = std::ranges::find_if(files, is_own);
  if (own == files.end()) return;
  const std::string folder = own->substr(0, own->rfind('/') + 1);
  std::erase_if(files, is_own);
  for (const std::string& file : files) {
    if (!file.starts_with(folder)) continue;
    throw Failure{Failure::Cause::source,
                  format("error: '{}' file not found\n", file.substr(folder.size()))};
  }
}

/// Cuts off clang's own header, and turns the line markers of its dialect into standard ones.
std::string portable_text(std::string_view text) {
  text = text_after(text, format("# 1 \"{}\"\n", prelude_end_name));
  std::string result;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("# ")) {
      result.append("#line").append(line.substr(1, line.rfind('"'))) += '\n';
    } else {
      result.append(line) += '\n';
    }
  }
  return result;
}

std::string output_of(os::ProcessResult result, Failure::Cause cause) {
  if (result.succeeded()) return std::move(result.output);
  if (mentions(result.errors, "error")) throw Failure{cause, std::move(result.errors)};
  throw Failure{Failure::Cause::unmodelled,
                format("error: the compiler ended with {}\n{}", result.ending(), result.errors)};
}

}  // namespace

Clang::Clang(const Target& target, const UnitInput& input, Options options)
    : target_(target), input_(input), options_(std::move(options)), program_(find_clang()) {
  if (target.dialect == Target::Dialect::amdgcn && !input.is_spirv) {
    processor_ = target.facts.text(persona::CompilerFact::processor);
  }
}

std::string Clang::recipe() const {
  Arguments parts =
      joined(machine_arguments(), language_arguments(target_, options_, Declarations::on_demand));
  parts.insert(parts.end(), {std::string(binary_magic), program_identity(program_), input_.options,
                             prelude(target_, options_, Declarations::on_demand, processor_),
                             input_.is_spirv ? "SPIR-V" : "source", input_.text});
  for (const Header& header : input_.headers) parts.insert(parts.end(), {header.name, header.text});
  std::string hashes;
  for (const std::string& part : parts) hashes += hash_bytes(part);
  return hashes;
}

Arguments Clang::machine_arguments() const {
  const bool is_wide = target_.pointer_size == 8;
  if (input_.is_spirv || target_.dialect == Target::Dialect::generic) {
    return {"-triple", is_wide ? "spir64-unknown-unknown" : "spir-unknown-unknown"};
  }
  if (target_.dialect == Target::Dialect::ptx) {
    return {"-triple", is_wide ? "nvptx64-nvidia-nvcl" : "nvptx-nvidia-nvcl"};
  }
  if (processor_.empty()) return {"-triple", "amdgcn-amd-amdhsa"};
  return {"-triple", "amdgcn-amd-amdhsa", "-target-cpu", processor_};
}

os::ProcessResult Clang::run(const Arguments& arguments, const std::string& input) const {
  // The driver would add this machine's configuration, include paths and crash reports.
  const Arguments start = joined({program_, "-cc1", "-ferror-limit", "20"}, machine_arguments());
  return run_tool(joined(joined(start, arguments), {"-o", "-", "-"}), input);
}

os::ProcessResult Clang::run_on_source(const Arguments& action, Declarations declarations) {
  lay_out_headers();
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string_view source = input_.text;
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  const auto attempt = [&] {
    return run(joined(language_arguments(target_, options_, declarations), action),
               prelude(target_, options_, declarations, processor_).append(source) + '\n');
  };
  os::ProcessResult result = attempt();
  if (result.errors.starts_with("error: unknown target CPU")) {
    processor_ = stand_in_processor(processor_, result.errors);
    result = attempt();
  }
  result.errors = without_scratch(std::move(result.errors));
  return result;
}

void Clang::lay_out_headers() {
  if (input_.headers.empty() || scratch_) return;
  const std::string root = scratch_.emplace().path();
  const std::string folder = root + std::string(header_folder);
  os::make_directories(folder);
  for (const Header& header : input_.headers) {
    const auto path = std::filesystem::path(folder + header.name).lexically_normal();
    if (!path.string().starts_with(root + '/') || header.name.starts_with('/')) {
      throw Failure{Failure::Cause::unmodelled,
                    format("error: the header name '{}' leads out of its folder\n", header.name)};
    }
    os::make_directories(path.parent_path());
    // Of two headers with one name, the specification takes the first.
    if (!os::is_regular_file(path)) os::write_file(path, header.text);
  }
  options_.include_folders.insert(options_.include_folders.begin(), os::absolute_path(folder));
}

std::string Clang::without_scratch(std::string text) const {
  if (!scratch_) return text;
  const std::string& folder = options_.include_folders.front();
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(folder, done)) != std::string::npos;) {
    result.append(text, done, at - done);
    done = at + folder.size();
  }
  return result.append(text, done);
}

Clang::Translation Clang::translate() {
  return input_.is_spirv ? translate_spirv() : translate_source();
}

Clang::Translation Clang::translate_source() {
  // At -O1 the bodies of inline functions are kept; the rest keeps the text short.
  const Arguments action = joined(split("-emit-llvm -cl-kernel-arg-info -O1 -disable-llvm-passes "
                                        "-relaxed-aliasing -disable-lifetime-markers "
                                        "-discard-value-names -sys-header-deps -dependency-file -"),
                                  {"-MT", std::string(dependency_mark)});
  os::ProcessResult result = run_on_source(action, Declarations::on_demand);
  const auto is_said = [&](std::string_view phrase) { return mentions(result.errors, phrase); };
  if (!result.succeeded() && std::ranges::any_of(undeclared_phrases, is_said)) {
    result = run_on_source(action, Declarations::all);
  }
  Translation translation{.log = result.errors};
  translation.ir = output_of(std::move(result), Failure::Cause::source);
  const std::size_t rule = translation.ir.rfind(format("\n{}:", dependency_mark));
  if (rule == std::string::npos) {
    throw Failure{Failure::Cause::unmodelled, format("error: {} is not clang\n", program_)};
  }
  translation.included = rule_files(text_after(std::string_view(translation.ir).substr(rule), ":"));
  translation.ir.resize(rule + 1);
  drop_own_headers(translation.included);
  if (scratch_) {
    std::erase_if(translation.included, [&](const std::string& file) {
      return file.starts_with(options_.include_folders.front());
    });
  }
  return translation;
}

Clang::Translation Clang::translate_spirv() {
  return {output_of(
      run({"-x", "ir", "-emit-llvm", "-disable-llvm-passes"}, bitcode_of_spirv(input_.text)),
      Failure::Cause::unmodelled)};
}

std::string Clang::preprocess() {
  return without_scratch(portable_text(
      output_of(run_on_source({"-E"}, Declarations::on_demand), Failure::Cause::unmodelled)));
}

std::string Clang::optimize(const std::string& ir) const {
  return output_of(run({"-x", "ir", "-emit-llvm", "-O1"}, ir), Failure::Cause::unmodelled);
}

void Clang::assemble(const std::string& ir) const {
  const bool is_stand_in = processor_ != target_.facts.text(persona::CompilerFact::processor);
  os::ProcessResult result = run({"-x", "ir", "-emit-obj", "-O1"}, ir);
  if (is_stand_in) {
    result.errors += format("note: {} does not know this processor, and assembled for {}\n",
                            program_, processor_);
  }
  output_of(std::move(result), Failure::Cause::source);
}

}  // namespace clpersona::mockicd::compiler
