#include "mockicd/engine/engine.hpp"

namespace clpersona::mockicd::engine {

struct Program::State {};

Program::Program(std::vector<std::shared_ptr<const code::Module>>, const Settings&) {}
Program::~Program() = default;

Outcome Program::run(std::string_view, const Launch&) {
  return {.unmodelled = "the engine's core is not in this build yet"};
}

}  // namespace clpersona::mockicd::engine
