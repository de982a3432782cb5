// Tries calls at and beyond the limits of the loader's first device, and prints "case: outcome".
// Usage: boundary_cases SECONDS [objects|programs]. A case that takes longer "hangs".

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string_view>

#include "fixture.hpp"

namespace {

/// Runs cases until one needs a new process. `next` is in memory that the parent shares.
[[noreturn]] void run_cases(const std::vector<Case>& cases, size_t& next, unsigned seconds) {
  const int results = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // drivers print there too
  try {
    Fixture fixture;
    while (next < cases.size() && !fixture.needs_new_process) {
      // A driver's LLVM may have installed its own handler.
      std::signal(SIGALRM, SIG_DFL);
      alarm(seconds);
      std::string outcome;
      try {
        fixture.start_case();
        outcome = cases[next].run(fixture);
      } catch (const CaseEnded& ended) {
        outcome = ended.outcome;
      }
      alarm(0);
      dprintf(results, "%s: %s\n", cases[next++].name, outcome.c_str());
    }
  } catch (const CaseEnded& ended) {
    dprintf(results, "no device: %s\n", ended.outcome.c_str());
    next = cases.size();
  }
  _exit(0);
}

bool run_all(const std::vector<Case>& cases, unsigned seconds) {
  void* shared =
      mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return false;
  for (size_t& next = *static_cast<size_t*>(shared); next < cases.size();) {
    const size_t first = next;
    const pid_t child = fork();
    if (child == 0) run_cases(cases, next, seconds);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) return false;
    // An earlier case may be the cause, so a crash counts only for the first case of a process.
    if (status == 0 || next != first) continue;
    const bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    dprintf(STDOUT_FILENO, "%s: %s\n", cases[next++].name, hung ? "hangs" : "crashes");
  }
  return true;
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) return 2;
  const unsigned seconds = std::stoul(arguments[1]);
  const std::string_view only = count > 2 ? arguments[2] : "";
  const bool done = (only == "programs" || run_all(object_cases(), seconds)) &&
                    (only == "objects" || run_all(program_cases(), 6 * seconds));
  return done ? 0 : 1;
}
