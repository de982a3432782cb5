#include "recorder/sweep/sweep.hpp"

#include "persona/catalogue/profile_loader.hpp"
#include "persona/json/profile_writer.hpp"
#include "recorder/sweep/platform_sweep.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

constexpr std::size_t max_lost_steps = 256;

struct StartedDrivers {
  std::vector<DriverPlatform> platforms;
  std::vector<std::string> icds;  ///< those that started; none when the loader did
  std::vector<std::string> notes;
};

StartedDrivers start_drivers(Steps& steps, const std::vector<std::string>& chosen) {
  StartedDrivers started;
  steps.describe("starting the drivers");
  bool has_loader = false;
  if (chosen.empty()) {
    steps.attempt([&] { has_loader = add_loader_platforms(started.platforms); }, Steps::Pace::slow);
  }
  if (has_loader && !started.platforms.empty()) return started;
  // Without a loader, or with one that a driver brings down, each driver stands or falls alone.
  // Where the loader found nothing, this only finds out why.
  std::vector<std::string> refusals;
  for (const std::string& icd : chosen.empty() ? installed_icds() : chosen) {
    try {
      const persona::Loss loss =
          steps.attempt([&] { add_icd_platforms(icd, started.platforms); }, Steps::Pace::slow);
      if (loss == persona::Loss::none) {
        started.icds.push_back(icd);
      } else {
        started.notes.push_back(format("{} {} as it started, and is left out",
                                       icd.substr(icd.rfind('/') + 1),
                                       loss == persona::Loss::hung ? "hung" : "crashed"));
      }
    } catch (const Error& error) {
      if (!chosen.empty()) throw;
      refusals.emplace_back(error.what());
    }
  }
  if (has_loader) started = {.notes = started.notes};
  if (started.platforms.empty()) {
    started.notes.insert(started.notes.end(), refusals.begin(), refusals.end());
  }
  return started;
}

/// Sends the profile's text, and then the drivers that it came from.
void sweep_in_worker(os::WorkerLink& link, const Settings& settings, const LostSteps& lost) {
  Steps steps(link, settings, lost);
  const StartedDrivers started = start_drivers(steps, settings.icds);
  persona::Profile profile{.origin = {.notes = started.notes}};
  for (std::size_t position = 0; position < started.platforms.size(); ++position) {
    profile.platforms.push_back(
        sweep_platform(steps, started.platforms, position, profile.origin.notes));
  }
  link.begin(0, settings.long_time_limit());
  link.send({persona::profile_text(profile)});
  link.send(started.icds);
}

[[noreturn]] void fail_without_platform(const Settings& settings, std::vector<std::string> details,
                                        const std::string& output) {
  if (!trim(output).empty()) details.emplace_back(trim(output));
  details.insert(details.begin(),
                 settings.icds.empty()
                     ? "no OpenCL driver is installed, or none finds its hardware; "
                       "--icd LIBRARY records a driver that the loader does not list"
                     : join(settings.icds, ", ") + " offers no OpenCL platform");
  throw Error(join(details, "\n"));
}

}  // namespace

persona::Profile sweep_drivers(Settings& settings) {
  using End = os::WorkerResult::End;
  for (LostSteps lost;;) {
    const os::WorkerResult result =
        os::run_worker([&](os::WorkerLink& link) { sweep_in_worker(link, settings, lost); },
                       settings.show_progress);
    if (result.end == End::finished) {
      persona::Profile profile = persona::parse_profile(result.messages[0].at(0), "the recording");
      if (profile.platforms.empty()) {
        fail_without_platform(settings, profile.origin.notes, result.output);
      }
      settings.icds = result.messages[1];
      return profile;
    }
    const auto loss = result.end == End::hung ? persona::Loss::hung : persona::Loss::crashed;
    if (!lost.emplace(result.step, loss).second || lost.size() > max_lost_steps) {
      fail("the driver keeps crashing or hanging ({} times so far)\n{}", lost.size(),
           trim(result.output));
    }
  }
}

}  // namespace clpersona::recorder
