// Kernels, their queries and their arguments.

#include "persona/model/compiler_facts.hpp"
#include "recorder/probes/programs.hpp"

namespace clpersona::recorder {
namespace {

cl_int kernel_named(ProbeContext& b, cl_program program, const char* name) {
  return b.made(b.cl.clCreateKernel(program, name, &b.code));
}

cl_program program_with_many_kernels(ProbeContext& b) {
  common_kernel(b, "plain");
  return b.common_program();
}

cl_int argument_name(ProbeContext& b, cl_kernel kernel, cl_uint index) {
  require(b.version() >= 120);
  return b.cl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 64, b.host(), nullptr);
}

cl_int sub_group_count(ProbeContext& b, bool where_offered, const std::size_t* group) {
  require(b.version() >= 210 && persona::has_sub_groups(b.recorded) == where_offered);
  return b.cl.clGetKernelSubGroupInfo(
      common_kernel(b, "plain"), b.device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
      group != nullptr ? sizeof *group : 0, group, sizeof *group, b.host(), nullptr);
}

cl_kernel kernel_with_svm(ProbeContext& b, bool where_offered, const char* name = "plain") {
  require(b.version() >= 200 && (b.number(CL_DEVICE_SVM_CAPABILITIES) != 0) == where_offered);
  return common_kernel(b, name);
}

cl_int set_flag(ProbeContext& b, cl_kernel kernel, cl_kernel_exec_info id, cl_bool value) {
  return b.cl.clSetKernelExecInfo(kernel, id, sizeof value, &value);
}

cl_int set_bytes(ProbeContext& b, const char* kernel, cl_uint index, std::size_t size,
                 const void* value) {
  return b.cl.clSetKernelArg(common_kernel(b, kernel), index, size, value);
}

cl_int set_zeros(ProbeContext& b, const char* kernel, cl_uint index, std::size_t size) {
  return set_bytes(b, kernel, index, size, b.host());
}

cl_int set_object(ProbeContext& b, const char* kernel, cl_uint index, void* handle,
                  std::size_t size = sizeof(void*)) {
  const std::array<void*, 2> padded{handle};
  return set_bytes(b, kernel, index, size, padded.data());
}

cl_sampler plain_sampler(ProbeContext& b) {
  return b.prepared([&] {
    return b.cl.clCreateSampler(b.context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST,
                                &b.code);
  });
}

cl_mem image_to_give(ProbeContext& b, cl_mem_flags flags, bool is_3d = false) {
  require(b.number(CL_DEVICE_IMAGE_SUPPORT) != 0);
  return b.prepared([&] {
    return is_3d
               ? b.cl.clCreateImage3D(b.context(), flags, &plain_format, 4, 4, 4, 0, 0, nullptr,
                                      &b.code)
               : b.cl.clCreateImage2D(b.context(), flags, &plain_format, 4, 4, 0, nullptr, &b.code);
  });
}

}  // namespace

std::vector<Probe> kernel_probes() {
  return {
      {Rule::kernel_of_unbuilt_program,
       [](ProbeContext& b) { return kernel_named(b, program_of(b, trivial_source), "k"); }},
      {Rule::kernel_unknown_name,
       [](ProbeContext& b) { return kernel_named(b, program_with_many_kernels(b), "no_such"); }},
      {Rule::kernel_null_name,
       [](ProbeContext& b) { return kernel_named(b, program_with_many_kernels(b), nullptr); }},
      {Rule::kernels_output_too_small,
       [](ProbeContext& b) {
         return b.cl.clCreateKernelsInProgram(program_with_many_kernels(b), 1,
                                              reinterpret_cast<cl_kernel*>(b.host()), nullptr);
       }},
      {Rule::kernel_clone_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 210 && b.cl.clCloneKernel != nullptr);
         return b.made(b.cl.clCloneKernel(common_kernel(b, "plain"), &b.code));
       }},
      {Rule::kernel_global_size_query,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return b.cl.clGetKernelWorkGroupInfo(common_kernel(b, "plain"), b.device,
                                              CL_KERNEL_GLOBAL_WORK_SIZE, sizeof(Triple), b.host(),
                                              nullptr);
       }},
      {Rule::argument_info_without_option,
       [](ProbeContext& b) { return argument_name(b, common_kernel(b, "plain"), 0); }},
      {Rule::argument_info_bad_index,
       [](ProbeContext& b) {
         return argument_name(b, kernel_of(b, built(b, trivial_source, "-cl-kernel-arg-info")), 1);
       }},
      {Rule::sub_group_query_unsupported,
       [](ProbeContext& b) { return sub_group_count(b, false, Triple(1, 1, 1)); }},
      {Rule::sub_group_query_no_input,
       [](ProbeContext& b) { return sub_group_count(b, true, nullptr); }},
      {Rule::exec_info_unsupported,
       [](ProbeContext& b) {
         return set_flag(b, kernel_with_svm(b, false), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                         CL_FALSE);
       }},
      {Rule::exec_info_unknown,
       [](ProbeContext& b) {
         return set_flag(b, kernel_with_svm(b, true), undefined_name, CL_FALSE);
       }},
      {Rule::exec_info_system_svm_unsupported,
       [](ProbeContext& b) {
         require((b.number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0);
         return set_flag(b, kernel_with_svm(b, true), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                         CL_TRUE);
       }},

      {Rule::argument_bad_index, [](ProbeContext& b) { return set_zeros(b, "values", 4, 4); }},
      {Rule::argument_value_too_small,
       [](ProbeContext& b) { return set_zeros(b, "values", 1, 2); }},
      {Rule::argument_value_too_large,
       [](ProbeContext& b) { return set_zeros(b, "values", 1, 8); }},
      {Rule::argument_struct_too_small,
       [](ProbeContext& b) { return set_zeros(b, "values", 3, 8); }},
      {Rule::argument_struct_too_large,
       [](ProbeContext& b) { return set_zeros(b, "values", 3, 16); }},
      {Rule::argument_vector_unpadded,
       [](ProbeContext& b) { return set_zeros(b, "values", 2, 12); }},
      {Rule::argument_value_null,
       [](ProbeContext& b) { return set_bytes(b, "values", 1, 4, nullptr); }},
      {Rule::argument_buffer_wrong_size,
       [](ProbeContext& b) { return set_object(b, "plain", 0, b.buffer(), 2 * sizeof(void*)); }},
      {Rule::argument_buffer_invalid,
       [](ProbeContext& b) { return set_object(b, "plain", 0, b.queue()); }},
      {Rule::argument_buffer_given_image,
       [](ProbeContext& b) {
         return set_object(b, "plain", 0, image_to_give(b, CL_MEM_READ_WRITE));
       }},
      {Rule::argument_local_with_value,
       [](ProbeContext& b) { return set_zeros(b, "scratch", 1, 16); }},
      {Rule::argument_local_zero_size,
       [](ProbeContext& b) { return set_bytes(b, "scratch", 1, 0, nullptr); }},
      {Rule::argument_image_null,
       [](ProbeContext& b) { return set_object(b, "picture", 1, nullptr); }},
      {Rule::argument_image_given_buffer,
       [](ProbeContext& b) { return set_object(b, "picture", 1, b.buffer()); }},
      {Rule::argument_image_wrong_type,
       [](ProbeContext& b) {
         return set_object(b, "picture", 1, image_to_give(b, CL_MEM_READ_ONLY, true));
       }},
      {Rule::argument_image_wrong_access,
       [](ProbeContext& b) {
         return set_object(b, "picture", 1, image_to_give(b, CL_MEM_WRITE_ONLY));
       }},
      {Rule::argument_sampler_wrong_size,
       [](ProbeContext& b) {
         return set_object(b, "picture", 2, plain_sampler(b), 2 * sizeof(void*));
       }},
      {Rule::argument_sampler_invalid,
       [](ProbeContext& b) { return set_object(b, "picture", 2, b.queue()); }},
      {Rule::argument_svm_unsupported,
       [](ProbeContext& b) {
         return b.cl.clSetKernelArgSVMPointer(kernel_with_svm(b, false), 0, nullptr);
       }},
      {Rule::argument_svm_for_value,
       [](ProbeContext& b) {
         return b.cl.clSetKernelArgSVMPointer(kernel_with_svm(b, true, "values"), 1, nullptr);
       }},
  };
}

}  // namespace clpersona::recorder
