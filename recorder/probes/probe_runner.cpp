#include "recorder/probes/probe_runner.hpp"

#include <optional>
#include <span>

#include "persona/catalogue/profile_loader.hpp"
#include "persona/json/profile_writer.hpp"
#include "recorder/probes/probe.hpp"
#include "recorder/sweep/platform_sweep.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

using persona::Fact;

struct PlannedProbe {
  Probe probe;
  TimeLimit time_limit;
};

std::vector<PlannedProbe> planned_probes() {
  std::vector<PlannedProbe> plan;
#define PROBES(name, limit) \
  for (const Probe& probe : name##_probes()) plan.push_back({probe, TimeLimit::limit});
#include "recorder/probes/probes.def"
#undef PROBES
  return plan;
}

/// The fields are the profile's section, the name, the variant's index, and the value's items.
os::WorkerMessage fact_message(const char* section, std::string_view name,
                               const Fact::Value& value) {
  os::WorkerMessage message{section, std::string(name), std::to_string(value.index())};
  if (const auto* flag = std::get_if<bool>(&value)) message.emplace_back(*flag ? "1" : "0");
  if (const auto* count = std::get_if<std::int64_t>(&value)) {
    message.push_back(std::to_string(*count));
  }
  if (const auto* text = std::get_if<std::string>(&value)) message.push_back(*text);
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
    message.insert(message.end(), texts->begin(), texts->end());
  }
  return message;
}

void store_fact(const os::WorkerMessage& message, persona::Device& device) {
  persona::Facts& facts = message.at(0) == "compiler" ? device.compiler : device.conduct;
  Fact::Value& value = facts.entries[message.at(1)].value;
  const std::string& alternative = message.at(2);
  if (alternative == "0") value = message.at(3) == "1";
  if (alternative == "1") value = std::int64_t{std::stoll(message.at(3))};
  if (alternative == "2") value = message.at(3);
  if (alternative == "3") value = std::vector(message.begin() + 3, message.end());
}

/// The step that a worker reports to its parent. Step 0 is the start of the driver.
struct ProbeStep {
  std::size_t index;
  bool under_test;  ///< false during set-up and clean-up

  std::uint64_t number() const { return 2 * (index + 1) + (under_test ? 1 : 0); }
  static ProbeStep of(std::uint64_t number) { return {number / 2 - 1, number % 2 != 0}; }
};

/// Runs the probes on one device, from `first_probe` until one of them needs a new worker.
struct ProbeJob {
  Settings settings;
  /// The profile as the sweep left it.
  std::string profile_text;
  std::size_t platform = 0;
  std::size_t device = 0;
  std::size_t first_probe = 0;
  /// What earlier workers found on this device. Some probes depend on it.
  std::vector<os::WorkerMessage> facts;

  std::string label() const { return format("platform {}, device {}", platform, device); }

  os::WorkerJob encode() const {
    os::WorkerJob job{probe_task,
                      {encode_settings(settings),
                       {profile_text, std::to_string(platform), std::to_string(device),
                        std::to_string(first_probe)}}};
    job.input.insert(job.input.end(), facts.begin(), facts.end());
    return job;
  }

  static ProbeJob decode(const os::WorkerJob& job) {
    const os::WorkerMessage& fields = job.input.at(1);
    return {.settings = decode_settings(job.input.at(0)),
            .profile_text = fields.at(0),
            .platform = std::stoul(fields.at(1)),
            .device = std::stoul(fields.at(2)),
            .first_probe = std::stoul(fields.at(3)),
            .facts = {job.input.begin() + 2, job.input.end()}};
  }
};

/// Returns the probe's conduct fact, if it has one and applies to the device.
std::optional<Fact::Value> run_probe(const Probe& probe, ProbeContext& context) {
  try {
    if (const auto* trait = std::get_if<bool (*)(ProbeContext&)>(&probe.body)) {
      return (*trait)(context);
    }
    if (const auto* word = std::get_if<Probe::WordFunction>(&probe.body)) return (*word)(context);
    if (const auto* facts = std::get_if<void (*)(ProbeContext&)>(&probe.body)) {
      (*facts)(context);
      return std::nullopt;
    }
    const auto* call = std::get_if<cl_int (*)(ProbeContext&)>(&probe.body);
    const Outcome outcome = call != nullptr
                                ? context.wait_for_commands(Outcome::of((*call)(context)))
                                : std::get<Outcome (*)(ProbeContext&)>(probe.body)(context);
    const bool tolerated = outcome == Outcome{} && probe.rule->specified != CL_SUCCESS;
    const bool failed_late =
        outcome.stage == Outcome::Stage::first_use || outcome.stage == Outcome::Stage::completion;
    if (tolerated || failed_late) context.request_new_worker();
    return outcome_text(outcome);
  } catch (const NotApplicable&) {
    return std::nullopt;
  }
}

/// Keeps the context for the probes. Returns false if the driver does not provide one.
bool open_context(ProbeSession& session) {
  try {
    require(session.device != nullptr);
    ProbeContext(session).context();
    return true;
  } catch (const NotApplicable&) {
    return false;
  }
}

void record_crash_or_hang(const Probe& probe, bool hung, ProbeJob& job,
                          std::vector<std::string>& notes) {
  const std::string outcome =
      persona::outcome_text({hung ? Outcome::Kind::hangs : Outcome::Kind::crashes});
  if (probe.rule == nullptr) {
    notes.push_back(
        format("{}: the driver {} in the probe \"{}\"", job.label(), outcome, probe.name));
    return;
  }
  // A simulator may never finish what the hardware would.
  if (hung && job.settings.simulated) return;
  job.facts.push_back(fact_message("conduct", probe.name, outcome));
}

/// Starts one worker after another until every probe has run. Collects their results in job.facts.
void run_all_probes(ProbeJob& job, std::vector<std::string>& notes,
                    const os::ProgressCallback& show_progress) {
  using End = os::WorkerResult::End;
  const std::vector<PlannedProbe> plan = planned_probes();
  while (job.first_probe < plan.size()) {
    const os::WorkerResult result = os::run_worker(job.encode(), show_progress);
    job.facts.insert(job.facts.end(), result.messages.begin(), result.messages.end());
    if (result.step == 0) {
      notes.push_back(format("{}: {} probes did not run: the driver did not create a context",
                             job.label(), plan.size() - job.first_probe));
      return;
    }
    const ProbeStep last = ProbeStep::of(result.step);
    const bool lost = result.end != End::finished && last.under_test;
    if (lost && last.index != job.first_probe) {
      // An earlier probe may be the real cause, so this one is repeated in a new worker.
      job.first_probe = last.index;
      continue;
    }
    if (lost) record_crash_or_hang(plan[last.index].probe, result.end == End::hung, job, notes);
    job.first_probe = last.index + 1;
  }
}

}  // namespace

void perform_probe_task(const os::WorkerJob& encoded, os::WorkerLink& link) {
  const ProbeJob job = ProbeJob::decode(encoded);
  const Settings& settings = job.settings;
  persona::Profile profile = persona::parse_profile(job.profile_text, "the recording");
  persona::Platform& platform = profile.platforms.at(job.platform);
  persona::Device& device = platform.devices.at(job.device);
  for (const os::WorkerMessage& fact : job.facts) store_fact(fact, device);
  const auto report = [&](const os::WorkerMessage& fact) {
    link.send(fact);
    store_fact(fact, device);
  };

  link.begin_step(0, settings.duration(TimeLimit::extended));
  std::vector<DriverPlatform> drivers;
  if (settings.icds.empty()) add_loader_platforms(drivers);
  for (const std::string& icd : settings.icds) add_icd_platforms(icd, drivers);
  if (drivers.size() != profile.platforms.size()) return;
  const DriverPlatform& driver = drivers[job.platform];
  ProbeSession session{settings, driver, platform, device,
                       find_devices(driver, platform)[job.device]};
  session.set_under_test = [](bool) {};
  session.record_compiler_fact = [&](const std::string& name, const Fact::Value& value) {
    report(fact_message("compiler", name, value));
  };
  if (!open_context(session)) return;

  const std::vector<PlannedProbe> plan = planned_probes();
  for (std::size_t index = job.first_probe; index < plan.size(); ++index) {
    const Probe& probe = plan[index].probe;
    session.set_under_test = [&](bool under_test) {
      link.begin_step(ProbeStep{index, under_test}.number(),
                      settings.duration(plan[index].time_limit));
    };
    link.show_progress(
        format("{}: probe {} of {}, {}", job.label(), index + 1, plan.size(), probe.name));
    ProbeContext context(session);
    session.set_under_test(true);
    const std::optional<Fact::Value> found = run_probe(probe, context);
    session.set_under_test(false);
    if (found) report(fact_message("conduct", probe.name, *found));
    if (context.needs_new_worker()) return;
    context.clean_up();
  }
}

void probe_devices(persona::Profile& profile, const Settings& settings,
                   const os::ProgressCallback& show_progress) {
  const std::string swept = persona::profile_text(profile);
  for (std::size_t platform = 0; platform < profile.platforms.size(); ++platform) {
    std::vector<persona::Device>& devices = profile.platforms[platform].devices;
    for (std::size_t device = 0; device < devices.size(); ++device) {
      ProbeJob job{settings, swept, platform, device};
      run_all_probes(job, profile.origin.notes, show_progress);
      for (const os::WorkerMessage& fact : job.facts) store_fact(fact, devices[device]);
    }
  }
}

}  // namespace clpersona::recorder
