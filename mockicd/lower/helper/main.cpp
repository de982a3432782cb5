// clpersona-lower CLANG: reads LLVM's IR on behalf of the mock, so that LLVM never enters the
// application. See mockicd/compiler/helper.hpp.

#include <cstdlib>
#include <iostream>
#include <sstream>

#include "mockicd/lower/code/lower_module.hpp"
#include "mockicd/lower/helper/llvm_loader.hpp"
#include "support/error.hpp"
#include "support/os/files.hpp"

namespace clpersona::mockicd::lower {
namespace {

llvm::Module parse(std::string_view ir) {
  llvm::Module module = nullptr;
  char* message = nullptr;
  if (llvm::ParseIRInContext(llvm::ContextCreate(),
                             llvm::CreateMemoryBufferWithMemoryRangeCopy(ir.data(), ir.size(), ""),
                             &module, &message) != 0) {
    fail("LLVM cannot read the compiled program: {}", message);
  }
  return module;
}

void serve(const std::string& clang) {
  if (!load_llvm_of_program(clang)) load_llvm_near("", clang);
  std::ostringstream input;
  input << std::cin.rdbuf();
  os::write_standard_output(engine::code::encode(lower_module(parse(input.view()))));
}

}  // namespace
}  // namespace clpersona::mockicd::lower

int main(int count, char** arguments) {
  using namespace clpersona;
  try {
    if (count != 2) fail("clpersona-lower is a part of clpersona, and is not run by hand");
    mockicd::lower::serve(arguments[1]);
    std::_Exit(0);  // LLVM's destructors only take time
  } catch (const std::exception& error) {
    os::write_standard_error(format("{}\n", error.what()));
    std::_Exit(1);
  }
}
