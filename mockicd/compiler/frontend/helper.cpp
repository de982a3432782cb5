#include "mockicd/compiler/frontend/helper.hpp"

#include "persona/catalogue/catalogue.hpp"
#include "support/os/environment.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

std::string helper_path() { return persona::installed_path(CLPERSONA_HELPER_PATH); }

std::vector<std::string> helper_command(std::vector<std::string> arguments) {
  const std::string path = helper_path();
  if (os::find_program(path).empty()) {
    fail(
        "clpersona needs its own program {} to build programs, but that is missing or cannot be "
        "executed: install clpersona again",
        path);
  }
  arguments.insert(arguments.begin(), path);
  return arguments;
}

}  // namespace

Helper::Helper(std::vector<std::string> producers) : tool_(helper_command(std::move(producers))) {}

std::string Helper::identity() {
  return format("{} {}", tool_identity(helper_path()), os::environment("CLPERSONA_LIBLLVM"));
}

HelperReply Helper::ask(const HelperRequest& request) {
  const os::ProcessResult result = tool_.finish(encode_message(request));
  if (result.succeeded()) return decode_reply(result.output);
  if (trim(result.errors).empty()) fail("{} failed with {}", helper_path(), result.ending());
  fail("{}", trim(result.errors));
}

}  // namespace clpersona::mockicd::compiler
