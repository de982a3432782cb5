#pragma once

#include "persona/model/profile.hpp"
#include "recorder/common/settings.hpp"
#include "support/os/workers.hpp"

namespace clpersona::recorder {

/// Records this machine's drivers, which are loaded only in workers. Throws Error if there is none.
persona::Profile record_machine(Settings settings, const os::ProgressCallback& show_progress);

}  // namespace clpersona::recorder
