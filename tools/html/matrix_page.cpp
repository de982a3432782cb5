#include "tools/html/matrix_page.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "tools/common/escaping.hpp"
#include "tools/html/embedded_files.hpp"
#include "tools/html/run_tile.hpp"

namespace clpersona::tools {
namespace {

using TileRuns = std::vector<const MatrixRun*>;

TileRuns runs_that_look(const MatrixResults& results, const OutcomeLook& look) {
  TileRuns runs;
  for (const MatrixRun& run : results.runs()) {
    if (&outcome_look(run.verdict) == &look) runs.push_back(&run);
  }
  return runs;
}

Markup listed_markup(std::string_view item_start, const std::vector<std::string>& texts) {
  Markup items;
  for (const std::string& text : texts) items += Markup::element(item_start, text);
  return Markup::element("ul", items);
}

/// Links to the first section of each outcome.
Markup outcome_tally(const MatrixResults& results) {
  Markup links;
  for (const OutcomeLook* look :
       {&fail_look, &inconclusive_look, &known_failure_look, &pass_look}) {
    const std::size_t count = runs_that_look(results, *look).size();
    if (count == 0) continue;
    links += Markup::element(format("a class={0} href=#{0}", look->style),
                             {outcome_symbol(*look), format("{}: {}", look->word, count)});
  }
  return Markup::element("nav class=tally aria-label=Outcomes", links);
}

Markup tile_section(const MatrixResults& results, const TileRuns& runs, std::string_view title,
                    const Markup& above, const Markup& below) {
  if (runs.empty()) return {};
  Markup tiles;
  for (const MatrixRun* run : runs) tiles += run_tile(*run, results.runs().size());
  const std::string_view style = outcome_look(runs.front()->verdict).style;
  return Markup::element(
      format(R"(section class="card group {}")", style),
      {Markup::element("h2", format("{} on {}", title, counted(runs.size(), "persona"))), above,
       Markup::element("div class=tiles", tiles), below});
}

Markup group_section(const MatrixResults& results, const FailureGroup& group) {
  // The numbers in the cause are those of the first run.
  const std::string example =
      group.runs.size() > 1 ? format(" (on {})", group.runs.front()->verdict.persona) : "";
  const Markup above{
      Markup::element("p class=cause", {group.cause, Markup::element("small", example)}),
      Markup::element("p class=muted", group.correlation_title),
      listed_markup("li class=value", group.correlations),
      Markup::element("p class=muted", group.new_entries.empty() ? "" : "The baseline lacks this:"),
      listed_markup("li class=value", group.new_entries),
      Markup::element("p class=advice", advice_markup(group.advice))};
  const Markup below{
      Markup::element("p class=muted",
                      group.explain_command.empty() ? "" : "To find the cause, run:"),
      Markup::element("code class=command", group.explain_command)};
  return tile_section(results, group.runs,
                      group.outcome == Outcome::fail ? "Failed" : "Inconclusive", above, below);
}

Markup outcome_part(const OutcomeLook& look, const Markup& sections) {
  return Markup::element(format("div id={}", look.style), sections);
}

}  // namespace

std::string matrix_page(const MatrixResults& results) {
  Markup failed;
  Markup inconclusive;
  for (const FailureGroup& group : results.groups()) {
    (group.outcome == Outcome::fail ? failed : inconclusive) += group_section(results, group);
  }
  const Markup known =
      tile_section(results, runs_that_look(results, known_failure_look), "Known to fail",
                   Markup::element("p class=muted",
                                   "The baseline accepts these failures, so they count as passed."),
                   {});
  const Markup passed = tile_section(results, runs_that_look(results, pass_look), "Passed", {}, {});
  const std::string command =
      results.runs().empty() ? "" : shell_line(results.runs().front().verdict.command);
  const Markup body{Markup::element("h1", results.summary()),
                    Markup::element("code class=command", command),
                    outcome_tally(results),
                    listed_markup("li class=note", results.notes()),
                    outcome_part(fail_look, failed),
                    outcome_part(inconclusive_look, inconclusive),
                    outcome_part(known_failure_look, known),
                    outcome_part(pass_look, passed)};
  return format(fmt::runtime(embedded_file("matrix.html")), Markup(results.summary()).html(),
                embedded_file("page.css"), embedded_file("matrix.css"), body.html(),
                CLPERSONA_VERSION);
}

}  // namespace clpersona::tools
