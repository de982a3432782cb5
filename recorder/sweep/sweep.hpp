#pragma once

// The sweep is the first part of a recording: it makes every query, and runs no command.

#include "persona/model/profile.hpp"
#include "recorder/common/settings.hpp"
#include "support/os/workers.hpp"

namespace clpersona::recorder {

/// Records the answers, device lists, image formats and extension functions of every platform. If
/// the ICD loader is absent or crashes, sets `settings.icds` to the drivers that were used instead.
persona::Profile sweep_drivers(Settings& settings, const os::ProgressCallback& show_progress);

/// The worker's side of sweep_drivers().
inline constexpr const char* sweep_task = "sweep";
void perform_sweep_task(const os::WorkerJob& job, os::WorkerLink& link);

}  // namespace clpersona::recorder
