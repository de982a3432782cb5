// Runs the probes on each device, in as many workers as it takes.

#include "recorder/probes/probe.hpp"
#include "recorder/sweep/platform_sweep.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

using persona::Fact;

struct PlannedProbe {
  Probe probe;
  Steps::Pace pace;
};

std::vector<PlannedProbe> planned_probes() {
  std::vector<PlannedProbe> plan;
#define PROBES(name, pace) \
  for (const Probe& probe : name##_probes()) plan.push_back({probe, Steps::Pace::pace});
#include "recorder/probes/probes.def"
#undef PROBES
  return plan;
}

/// Section, name, the value's alternative, and its items.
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

/// What a worker is at. Step 0 is the driver's start.
struct ProbeStep {
  std::size_t index;
  bool decisive;

  std::uint64_t number() const { return 2 * (index + 1) + (decisive ? 1 : 0); }
  static ProbeStep of(std::uint64_t number) { return {number / 2 - 1, number % 2 != 0}; }
};

class DeviceProbing {
 public:
  DeviceProbing(persona::Profile& profile, std::size_t platform, std::size_t device,
                const Settings& settings)
      : profile_(profile),
        platform_at_(platform),
        device_at_(device),
        device_(profile.platforms[platform].devices[device]),
        settings_(settings),
        place_(format("platform {}, device {}", platform, device)) {}

  void run() {
    using End = os::WorkerResult::End;
    for (std::size_t first = 0; first < plan_.size();) {
      const os::WorkerResult result =
          os::run_worker([&](os::WorkerLink& link) { work(link, first); }, settings_.show_progress);
      for (const os::WorkerMessage& message : result.messages) store_fact(message, device_);
      if (result.step == 0) {
        profile_.origin.notes.push_back(format("{}: {} probes did not run: no context to be had",
                                               place_, plan_.size() - first));
        return;
      }
      const ProbeStep last = ProbeStep::of(result.step);
      const bool lost = result.end != End::finished && last.decisive;
      if (lost && last.index != first) {
        first = last.index;  // an earlier probe may be to blame: it gets a worker of its own
        continue;
      }
      if (lost) note_loss(plan_[last.index].probe, result.end == End::hung);
      first = last.index + 1;
    }
  }

 private:
  void note_loss(const Probe& probe, bool hung) {
    const std::string outcome =
        persona::outcome_text({hung ? Outcome::Kind::hangs : Outcome::Kind::crashes});
    // A simulator may never finish what the hardware would.
    if (probe.rule != nullptr && hung && settings_.simulated) return;
    if (probe.rule != nullptr) {
      device_.conduct.entries[std::string(probe.name)] = {outcome};
    } else {
      profile_.origin.notes.push_back(
          format("{}: the driver {} in the probe \"{}\"", place_, outcome, probe.name));
    }
  }

  void work(os::WorkerLink& link, std::size_t first) {
    link.begin(0, settings_.long_time_limit());
    std::vector<DriverPlatform> drivers;
    if (settings_.icds.empty()) add_loader_platforms(drivers);
    for (const std::string& icd : settings_.icds) add_icd_platforms(icd, drivers);
    if (drivers.size() != profile_.platforms.size()) return;
    const persona::Platform& platform = profile_.platforms[platform_at_];
    Site site{settings_, drivers[platform_at_], platform, device_,
              find_devices(drivers[platform_at_], platform)[device_at_]};
    const auto report = [&](const os::WorkerMessage& message) {
      link.send(message);
      store_fact(message, device_);
    };
    site.set_decisive = [](bool) {};
    site.note_compiler_fact = [&](const std::string& name, const Fact::Value& value) {
      report(fact_message("compiler", name, value));
    };
    try {
      require(site.device != nullptr);
      ProbeContext(site).context();
    } catch (const NotApplicable&) {
      return;
    }

    for (std::size_t index = first; index < plan_.size(); ++index) {
      const Probe& probe = plan_[index].probe;
      const auto limit = plan_[index].pace == Steps::Pace::slow ? settings_.long_time_limit()
                                                                : settings_.time_limit;
      site.set_decisive = [&](bool decisive) {
        link.begin(ProbeStep{index, decisive}.number(), limit);
      };
      link.describe(format("{}: probe {} of {}, {}", place_, index + 1, plan_.size(), probe.name));
      ProbeContext bench(site);
      site.set_decisive(true);
      const std::optional<Fact::Value> found = perform(probe, bench);
      site.set_decisive(false);
      if (found) report(fact_message("conduct", probe.name, *found));
      if (bench.spoiled()) return;
      bench.clean_up();
    }
  }

  static std::optional<Fact::Value> perform(const Probe& probe, ProbeContext& bench) {
    try {
      if (const auto* trait = std::get_if<bool (*)(ProbeContext&)>(&probe.body))
        return (*trait)(bench);
      if (const auto* facts = std::get_if<void (*)(ProbeContext&)>(&probe.body)) {
        (*facts)(bench);
        return std::nullopt;
      }
      const auto* call = std::get_if<cl_int (*)(ProbeContext&)>(&probe.body);
      const Outcome outcome = call != nullptr
                                  ? bench.settle(Outcome::of((*call)(bench)))
                                  : std::get<Outcome (*)(ProbeContext&)>(probe.body)(bench);
      const bool tolerated = outcome == Outcome{} && probe.rule->specified != CL_SUCCESS;
      const bool failed_late =
          outcome.stage == Outcome::Stage::first_use || outcome.stage == Outcome::Stage::completion;
      if (tolerated || failed_late) bench.spoil();
      return outcome_text(outcome);
    } catch (const NotApplicable&) {
      return std::nullopt;
    }
  }

  const std::vector<PlannedProbe> plan_ = planned_probes();
  persona::Profile& profile_;
  std::size_t platform_at_;
  std::size_t device_at_;
  persona::Device& device_;
  const Settings& settings_;
  std::string place_;
};

}  // namespace

void probe_devices(persona::Profile& profile, const Settings& settings) {
  for (std::size_t platform = 0; platform < profile.platforms.size(); ++platform) {
    for (std::size_t device = 0; device < profile.platforms[platform].devices.size(); ++device) {
      DeviceProbing(profile, platform, device, settings).run();
    }
  }
}

}  // namespace clpersona::recorder
