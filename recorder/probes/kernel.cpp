// Kernels, their queries and their arguments.

#include "persona/model/compiler_facts.hpp"
#include "recorder/probes/programs.hpp"

namespace clpersona::recorder {
namespace {

cl_int kernel_named(ProbeContext& probe, cl_program program, const char* name) {
  return probe.adopt(probe.cl.clCreateKernel(program, name, &probe.errcode));
}

cl_int query_argument_name(ProbeContext& probe, cl_kernel kernel, cl_uint index) {
  require(probe.version() >= 120);
  return probe.cl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 64, probe.host_memory(),
                                     nullptr);
}

cl_int query_sub_group_count(ProbeContext& probe, bool supported, const std::size_t* local_size) {
  require(probe.version() >= 210 && persona::has_sub_groups(probe.recorded) == supported);
  return probe.cl.clGetKernelSubGroupInfo(
      common_kernel(probe, "plain"), probe.device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
      local_size != nullptr ? sizeof *local_size : 0, local_size, sizeof *local_size,
      probe.host_memory(), nullptr);
}

cl_kernel kernel_with_svm(ProbeContext& probe, bool supported, const char* name = "plain") {
  require(probe.version() >= 200 &&
          (probe.device_value(CL_DEVICE_SVM_CAPABILITIES) != 0) == supported);
  return common_kernel(probe, name);
}

cl_int set_flag(ProbeContext& probe, cl_kernel kernel, cl_kernel_exec_info id, cl_bool value) {
  return probe.cl.clSetKernelExecInfo(kernel, id, sizeof value, &value);
}

cl_int set_bytes(ProbeContext& probe, const char* kernel, cl_uint index, std::size_t size,
                 const void* value) {
  return probe.cl.clSetKernelArg(common_kernel(probe, kernel), index, size, value);
}

cl_int set_zeros(ProbeContext& probe, const char* kernel, cl_uint index, std::size_t size) {
  return set_bytes(probe, kernel, index, size, probe.host_memory());
}

cl_int set_object(ProbeContext& probe, const char* kernel, cl_uint index, void* handle,
                  std::size_t size = sizeof(void*)) {
  const std::array<void*, 2> padded{handle};
  return set_bytes(probe, kernel, index, size, padded.data());
}

cl_sampler plain_sampler(ProbeContext& probe) {
  return probe.create([&] {
    return probe.cl.clCreateSampler(probe.context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST,
                                    &probe.errcode);
  });
}

}  // namespace

std::vector<Probe> kernel_probes() {
  return {
      {Rule::kernel_of_unbuilt_program,
       [](ProbeContext& probe) {
         return kernel_named(probe, create_program(probe, trivial_source), "k");
       }},
      {Rule::kernel_unknown_name,
       [](ProbeContext& probe) { return kernel_named(probe, common_program(probe), "no_such"); }},
      {Rule::kernel_null_name,
       [](ProbeContext& probe) { return kernel_named(probe, common_program(probe), nullptr); }},
      {Rule::kernels_output_too_small,
       [](ProbeContext& probe) {
         return probe.cl.clCreateKernelsInProgram(
             common_program(probe), 1, reinterpret_cast<cl_kernel*>(probe.host_memory()), nullptr);
       }},
      {Rule::kernel_clone_unsupported,
       [](ProbeContext& probe) {
         require(probe.version() < 210 && probe.cl.clCloneKernel != nullptr);
         return probe.adopt(probe.cl.clCloneKernel(common_kernel(probe, "plain"), &probe.errcode));
       }},
      {Rule::kernel_global_size_query,
       [](ProbeContext& probe) {
         require(probe.version() >= 120);
         return probe.cl.clGetKernelWorkGroupInfo(common_kernel(probe, "plain"), probe.device,
                                                  CL_KERNEL_GLOBAL_WORK_SIZE, sizeof(Size3),
                                                  probe.host_memory(), nullptr);
       }},
      {Rule::argument_info_without_option,
       [](ProbeContext& probe) {
         return query_argument_name(probe, common_kernel(probe, "plain"), 0);
       }},
      {Rule::argument_info_bad_index,
       [](ProbeContext& probe) {
         return query_argument_name(
             probe,
             create_kernel(probe, built_program(probe, trivial_source, "-cl-kernel-arg-info")), 1);
       }},
      {Rule::sub_group_query_unsupported,
       [](ProbeContext& probe) { return query_sub_group_count(probe, false, Size3(1, 1, 1)); }},
      {Rule::sub_group_query_no_input,
       [](ProbeContext& probe) { return query_sub_group_count(probe, true, nullptr); }},
      {Rule::exec_info_unsupported,
       [](ProbeContext& probe) {
         return set_flag(probe, kernel_with_svm(probe, false),
                         CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_FALSE);
       }},
      {Rule::exec_info_unknown,
       [](ProbeContext& probe) {
         return set_flag(probe, kernel_with_svm(probe, true), undefined_name, CL_FALSE);
       }},
      {Rule::exec_info_system_svm_unsupported,
       [](ProbeContext& probe) {
         require((probe.device_value(CL_DEVICE_SVM_CAPABILITIES) &
                  CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0);
         return set_flag(probe, kernel_with_svm(probe, true),
                         CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_TRUE);
       }},

      {Rule::argument_bad_index,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 4, 4); }},
      {Rule::argument_value_too_small,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 1, 2); }},
      {Rule::argument_value_too_large,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 1, 8); }},
      {Rule::argument_struct_too_small,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 3, 8); }},
      {Rule::argument_struct_too_large,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 3, 16); }},
      {Rule::argument_vector_unpadded,
       [](ProbeContext& probe) { return set_zeros(probe, "values", 2, 12); }},
      {Rule::argument_value_null,
       [](ProbeContext& probe) { return set_bytes(probe, "values", 1, 4, nullptr); }},
      {Rule::argument_buffer_wrong_size,
       [](ProbeContext& probe) {
         return set_object(probe, "plain", 0, probe.buffer(), 2 * sizeof(void*));
       }},
      {Rule::argument_buffer_invalid,
       [](ProbeContext& probe) { return set_object(probe, "plain", 0, probe.queue()); }},
      {Rule::argument_buffer_given_image,
       [](ProbeContext& probe) {
         return set_object(probe, "plain", 0, create_image_argument(probe, CL_MEM_READ_WRITE));
       }},
      {Rule::argument_local_with_value,
       [](ProbeContext& probe) { return set_zeros(probe, "scratch", 1, 16); }},
      {Rule::argument_local_zero_size,
       [](ProbeContext& probe) { return set_bytes(probe, "scratch", 1, 0, nullptr); }},
      {Rule::argument_image_null,
       [](ProbeContext& probe) { return set_object(probe, "picture", 1, nullptr); }},
      {Rule::argument_image_given_buffer,
       [](ProbeContext& probe) { return set_object(probe, "picture", 1, probe.buffer()); }},
      {Rule::argument_image_wrong_type,
       [](ProbeContext& probe) {
         return set_object(probe, "picture", 1,
                           create_image_argument(probe, CL_MEM_READ_ONLY, true));
       }},
      {Rule::argument_image_wrong_access,
       [](ProbeContext& probe) {
         return set_object(probe, "picture", 1, create_image_argument(probe, CL_MEM_WRITE_ONLY));
       }},
      {Rule::argument_sampler_wrong_size,
       [](ProbeContext& probe) {
         return set_object(probe, "picture", 2, plain_sampler(probe), 2 * sizeof(void*));
       }},
      {Rule::argument_sampler_invalid,
       [](ProbeContext& probe) { return set_object(probe, "picture", 2, probe.queue()); }},
      {Rule::argument_svm_unsupported,
       [](ProbeContext& probe) {
         return probe.cl.clSetKernelArgSVMPointer(kernel_with_svm(probe, false), 0, nullptr);
       }},
      {Rule::argument_svm_for_value,
       [](ProbeContext& probe) {
         return probe.cl.clSetKernelArgSVMPointer(kernel_with_svm(probe, true, "values"), 1,
                                                  nullptr);
       }},
  };
}

}  // namespace clpersona::recorder
