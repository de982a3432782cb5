#pragma once

#include <string>
#include <string_view>

namespace clpersona::mockicd::executor {

struct SourceNeeds {
  bool media_operations = false;
  bool half_arithmetic = false;  ///< the executor lacks cl_khr_fp16
  bool drops_assembly = false;   ///< other kernels than the launched one have some
  std::size_t sub_group_size = 0;
};

/// Preprocessed source, behind our own definitions of what the executor lacks.
std::string portable_source(std::string_view preprocessed, const SourceNeeds& needs);

}  // namespace clpersona::mockicd::executor
