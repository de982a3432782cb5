#include "persona/exchange/journal_format.hpp"

#include "support/format.hpp"

namespace clpersona::persona {

std::string unrun_launches_note(const Tally& tally) {
  if (tally.launches_run >= tally.launches) return {};
  return format("{} of {} kernel launches did not run, so their output is not real{}",
                tally.launches - tally.launches_run, tally.launches,
                tally.launches_run == 0 ? "; --execute runs kernels on a CPU driver" : "");
}

}  // namespace clpersona::persona
