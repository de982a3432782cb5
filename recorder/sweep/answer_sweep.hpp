#pragma once

#include "recorder/sweep/query_reader.hpp"
#include "recorder/sweep/watchdog.hpp"

namespace clpersona::recorder {

/// Asks one platform or device for every id up to last_query_id.
persona::Answers sweep_answers(Steps& steps, const InfoFunction& function, persona::Scope scope,
                               const Handles& handles);

}  // namespace clpersona::recorder
