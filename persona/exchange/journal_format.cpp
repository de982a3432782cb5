#include "persona/exchange/journal_format.hpp"

#include "support/format.hpp"

namespace clpersona::persona {

std::string unrun_launches_note(const RunCounters& counters) {
  if (counters.launches_run >= counters.launches) return {};
  return format("{} of {} kernel launches did not run, so their output is not real{}",
                counters.launches - counters.launches_run, counters.launches,
                counters.launches_tried == 0 ? "; --execute runs kernels" : "");
}

}  // namespace clpersona::persona
