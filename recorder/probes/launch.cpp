// Launches, and native kernels.

#include "persona/model/compiler_facts.hpp"
#include "recorder/probes/programs.hpp"

namespace clpersona::recorder {
namespace {

constexpr std::array<std::size_t, 8> all_ones{1, 1, 1, 1, 1, 1, 1, 1};

cl_int launch_plain(ProbeContext& b, cl_uint dimensions, const std::size_t* global,
                    const std::size_t* group) {
  return launch(b, common_kernel(b, "plain"), dimensions, global, group);
}

cl_int launch_group(ProbeContext& b, Triple group) { return launch_plain(b, 3, group, group); }

std::size_t item_limit(const ProbeContext& b, std::size_t axis) {
  const auto limits = b.recorded.info.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  require(limits.size() >= 3);
  return limits[axis];
}

cl_int launch_over_device(ProbeContext& b) {
  const std::size_t wide = item_limit(b, 0);
  const std::size_t rows =
      b.number(CL_DEVICE_MAX_WORK_GROUP_SIZE) / std::max<std::size_t>(wide, 1) + 1;
  require(rows <= item_limit(b, 1));
  return launch_group(b, {wide, rows, 1});
}

cl_int launch_over_kernel(ProbeContext& b) {
  std::size_t own = 0;
  cl_kernel kernel = common_kernel(b, "plain");
  b.prepare([&] {
    return b.cl.clGetKernelWorkGroupInfo(kernel, b.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof own,
                                         &own, nullptr);
  });
  const std::size_t most =
      std::min<std::size_t>(item_limit(b, 0), b.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  require(own < most);
  return launch_group(b, {most, 1, 1});
}

cl_int launch_unevenly(ProbeContext& b, const std::string& language) {
  require(language.empty() || takes_language(b, language));
  cl_program program = built(b, trivial_source, language.empty() ? "" : "-cl-std=" + language);
  return launch(b, kernel_of(b, program), 1, Triple(3, 1, 1), Triple(2, 1, 1));
}

cl_int launch_with_second(ProbeContext& b, const char* name, std::size_t size, const void* value) {
  cl_kernel kernel = common_kernel(b, name);
  b.prepare([&] { return b.cl.clSetKernelArg(kernel, 1, size, value); });
  return launch(b, kernel, 1, all_ones.data(), all_ones.data());
}

cl_int launch_with_large_table(ProbeContext& b) {
  constexpr std::uint64_t max_bytes = std::uint64_t{64} << 20;
  const std::uint64_t size = b.number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) + 4096;
  require(size <= std::min(max_bytes, b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)));
  cl_mem table = b.buffer(CL_MEM_READ_ONLY, size);
  return launch_with_second(b, "table", sizeof(cl_mem), &table);
}

cl_int launch_on_foreign_queue(ProbeContext& b) {
  cl_kernel kernel = common_kernel(b, "idle");
  b.prepare([&] { return b.cl.clSetKernelArg(kernel, 1, sizeof(cl_int), b.host()); });
  cl_context other = b.new_context();
  cl_command_queue queue =
      b.prepared([&] { return b.cl.clCreateCommandQueue(other, b.device, 0, &b.code); });
  return b.cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, all_ones.data(), nullptr, 0,
                                     nullptr, nullptr);
}

void CL_CALLBACK do_nothing(void* /*arguments*/) {}

cl_int launch_native(ProbeContext& b, bool where_offered, void(CL_CALLBACK* function)(void*),
                     void* arguments, cl_uint memories) {
  require(((b.number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0) ==
          where_offered);
  return b.cl.clEnqueueNativeKernel(b.queue(), function, arguments, 16, memories, nullptr, nullptr,
                                    0, nullptr, b.event());
}

}  // namespace

std::vector<Probe> launch_probes() {
  return {
      {Rule::launch_foreign_queue, launch_on_foreign_queue},
      {Rule::launch_unset_argument,
       [](ProbeContext& b) {
         return launch(b, common_kernel(b, "idle"), 1, all_ones.data(), nullptr);
       }},
      {Rule::launch_zero_dimensions,
       [](ProbeContext& b) { return launch_plain(b, 0, all_ones.data(), nullptr); }},
      {Rule::launch_over_dimensions,
       [](ProbeContext& b) {
         const std::uint64_t dimensions = b.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1;
         require(dimensions <= all_ones.size());
         return launch_plain(b, dimensions, all_ones.data(), nullptr);
       }},
      {Rule::launch_null_size,
       [](ProbeContext& b) {
         require(b.version() >= 210);
         return launch_plain(b, 1, nullptr, nullptr);
       }},
      {Rule::launch_zero_size,
       [](ProbeContext& b) {
         require(b.version() >= 210);
         return launch_plain(b, 1, origin_zero, nullptr);
       }},
      {Rule::launch_no_work_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 210);
         return launch_plain(b, 1, origin_zero, nullptr);
       }},
      {Rule::launch_size_over_address_bits,
       [](ProbeContext& b) {
         // If the driver cuts the size to 32 bits, one work-item is left.
         require(b.number(CL_DEVICE_ADDRESS_BITS) == 32 && b.settings.fill_memory);
         return launch_plain(b, 1, Triple(std::size_t{UINT32_MAX} + 2, 1, 1), nullptr);
       }},
      {Rule::launch_offset_overflow,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.cl.clEnqueueNDRangeKernel(b.queue(), common_kernel(b, "plain"), 1,
                                            Triple(SIZE_MAX, 0, 0), Triple(2, 1, 1), nullptr, 0,
                                            nullptr, b.event());
       }},
      {Rule::launch_zero_group,
       [](ProbeContext& b) { return launch_plain(b, 1, all_ones.data(), origin_zero); }},
      {Rule::launch_group_over_first_dimension,
       [](ProbeContext& b) {
         return launch_group(b, {item_limit(b, 0) + 1, 1, 1});
       }},
      {Rule::launch_group_over_third_dimension,
       [](ProbeContext& b) {
         return launch_group(b, {1, 1, item_limit(b, 2) + 1});
       }},
      {Rule::launch_group_over_device, launch_over_device},
      {Rule::launch_group_over_kernel, launch_over_kernel},
      {Rule::launch_uneven_group, [](ProbeContext& b) { return launch_unevenly(b, "CL1.1"); }},
      {Rule::launch_uneven_group_by_default,
       [](ProbeContext& b) { return launch_unevenly(b, ""); }},
      {Rule::launch_uneven_group_unsupported,
       [](ProbeContext& b) {
         require(!persona::has_non_uniform_groups(b.recorded));
         return launch_unevenly(b, "CL3.0");
       }},
      {Rule::launch_required_group_mismatch,
       [](ProbeContext& b) {
         return launch(b, common_kernel(b, "fixed"), 2, Triple(4, 4, 1), Triple(4, 1, 1));
       }},
      {Rule::launch_required_group_omitted,
       [](ProbeContext& b) {
         return launch(b, common_kernel(b, "fixed"), 2, Triple(4, 4, 1), nullptr);
       }},
      {Rule::launch_local_argument_over_limit,
       [](ProbeContext& b) {
         return launch_with_second(b, "scratch", 2 * b.number(CL_DEVICE_LOCAL_MEM_SIZE), nullptr);
       }},
      {Rule::launch_constant_buffer_over_limit, launch_with_large_table},

      {Rule::native_kernel_unsupported,
       [](ProbeContext& b) { return launch_native(b, false, do_nothing, b.host(), 0); }},
      {Rule::native_kernel_null_function,
       [](ProbeContext& b) { return launch_native(b, true, nullptr, b.host(), 0); }},
      {Rule::native_kernel_arguments_mismatch,
       [](ProbeContext& b) { return launch_native(b, true, do_nothing, nullptr, 0); }},
      {Rule::native_kernel_memory_mismatch,
       [](ProbeContext& b) { return launch_native(b, true, do_nothing, b.host(), 1); }},
  };
}

}  // namespace clpersona::recorder
