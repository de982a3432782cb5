#pragma once

#include "recorder/record.hpp"

namespace clpersona::recorder {

/// The answers, device lists, image formats and extension functions of every platform. Where the
/// loader is absent or does not survive, `settings.icds` becomes the drivers that were used.
persona::Profile sweep_drivers(Settings& settings);

}  // namespace clpersona::recorder
