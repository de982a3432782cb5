#pragma once

// The probes are the second part of a recording. They run in as many workers as it takes.

#include "persona/model/profile.hpp"
#include "recorder/common/settings.hpp"
#include "support/os/workers.hpp"

namespace clpersona::recorder {

/// Adds conduct and compiler facts to a profile that sweep_drivers() made with the same settings.
void probe_devices(persona::Profile& profile, const Settings& settings,
                   const os::ProgressCallback& show_progress);

/// The worker's side of probe_devices().
inline constexpr const char* probe_task = "probe";
void perform_probe_task(const os::WorkerJob& job, os::WorkerLink& link);

}  // namespace clpersona::recorder
