#pragma once

#include "recorder/sweep/query_reader.hpp"
#include "recorder/sweep/watchdog.hpp"

namespace clpersona::recorder {

/// Queries one platform or device with every id up to last_query_id.
persona::Answers sweep_answers(Watchdog& watchdog, const InfoFunction& function,
                               persona::Scope scope, const Handles& handles);

}  // namespace clpersona::recorder
