#pragma once

// Answers that follow from other answers of the same report.

#include "persona/spec/queries.hpp"
#include "recorder/import/report.hpp"

namespace clpersona::recorder {

struct DeviceClues {
  const persona::Platform* platform = nullptr;
  std::size_t platform_position = 0;
  std::size_t position = 0;
  std::size_t devices_in_platform = 0;
  const ReportedDevice* reported = nullptr;
  const persona::Device* device = nullptr;  ///< as far as it is filled
};

/// The answer's bytes. Nothing where no rule gives them.
std::optional<std::string> derived_answer(const DeviceClues& clues, const persona::Query& query);
std::optional<std::string> derived_platform_answer(const persona::Platform& platform,
                                                   const persona::Query& query);

}  // namespace clpersona::recorder
