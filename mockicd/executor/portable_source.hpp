#pragma once

#include <string>
#include <string_view>

namespace clpersona::mockicd::executor {

/// What must be added to a persona's source before the executor's driver can build it.
struct SourceAdaptations {
  bool media_operations = false;   ///< the persona has cl_amd_media_ops
  bool half_arithmetic = false;    ///< the executor lacks cl_khr_fp16
  bool drops_assembly = false;     ///< kernels other than the launched one may have inline assembly
  std::size_t sub_group_size = 0;  ///< to require of every kernel; 0 for none
};

/// Returns the preprocessed source, preceded by definitions of what the executor lacks.
std::string portable_source(std::string_view preprocessed, const SourceAdaptations& adaptations);

}  // namespace clpersona::mockicd::executor
