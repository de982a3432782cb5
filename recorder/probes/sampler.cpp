// Samplers.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_int sampler_of_modes(ProbeContext& b, bool with_images, cl_addressing_mode addressing,
                        cl_filter_mode filter) {
  require((b.number(CL_DEVICE_IMAGE_SUPPORT) != 0) == with_images);
  return b.made(b.cl.clCreateSampler(b.context(), CL_FALSE, addressing, filter, &b.code));
}

cl_int sampler_of_list(ProbeContext& b, bool in_version,
                       const std::vector<cl_sampler_properties>& list) {
  require(b.number(CL_DEVICE_IMAGE_SUPPORT) != 0 && (b.version() >= 200) == in_version);
  return b.made(b.cl.clCreateSamplerWithProperties(b.context(), list.data(), &b.code));
}

}  // namespace

std::vector<Probe> sampler_probes() {
  return {
      {Rule::sampler_unsupported,
       [](ProbeContext& b) {
         return sampler_of_modes(b, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
       }},
      {Rule::sampler_unknown_addressing,
       [](ProbeContext& b) {
         return sampler_of_modes(b, true, undefined_name, CL_FILTER_NEAREST);
       }},
      {Rule::sampler_unknown_filter,
       [](ProbeContext& b) { return sampler_of_modes(b, true, CL_ADDRESS_CLAMP, undefined_name); }},
      {Rule::sampler_repeat_unnormalized,
       [](ProbeContext& b) {
         return sampler_of_modes(b, true, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
       }},
      {Rule::sampler_properties_unsupported,
       [](ProbeContext& b) {
         return sampler_of_list(b, false, {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, 0});
       }},
      {Rule::sampler_unknown_property,
       [](ProbeContext& b) {
         return sampler_of_list(b, true, {undefined_name, 1, 0});
       }},
      {Rule::sampler_repeated_property,
       [](ProbeContext& b) {
         return sampler_of_list(b, true,
                                {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, CL_SAMPLER_FILTER_MODE,
                                 CL_FILTER_NEAREST, 0});
       }},
  };
}

}  // namespace clpersona::recorder
