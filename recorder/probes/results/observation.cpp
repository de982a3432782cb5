#include "recorder/probes/results/observation.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

/// A processor may run most of a group with vector instructions and the rest with scalar ones,
/// which can disagree. A group of this size has both parts.
constexpr std::size_t observed_items = 35;
/// The result, the three operands, and a sign that the work-item has run.
constexpr std::size_t numbers_per_item = 5;

std::string source_of_statements(const Statements& statements) {
  std::string cases;
  for (std::size_t index = 0; index < statements.size(); ++index) {
    cases += format("    case {}: {{ {} }} break;\n", index, statements[index]);
  }
  return format(R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void k(global ulong* data, int which) {{
  global ulong* own = data + {} * get_global_id(0);
  ulong r = 0, a = own[1], b = own[2], c = own[3];
  float x = as_float((uint)a), y = as_float((uint)b), z = as_float((uint)c);
  switch (which) {{
{}  }}
  own[0] = r;
  own[4] = 1;
}})",
                numbers_per_item, cases);
}

}  // namespace

std::string explaining_value(KernelFact fact,
                             const std::function<bool(std::string_view)>& explains) {
  for (const std::string& value : split(persona::kernel_fact_info(fact).values)) {
    if (explains(value)) return value;
  }
  throw NotApplicable{};
}

cl_kernel observing_kernel(ProbeContext& probe, const std::string& source,
                           const std::string& options) {
  require(!probe.settings.simulated);
  return create_kernel(probe, kept_program(probe, source, options));
}

Numbers observe(ProbeContext& probe, cl_kernel kernel, Numbers data, cl_uint dimensions,
                const std::size_t* global_size, const std::size_t* local_size) {
  const std::size_t size = data.size() * sizeof data[0];
  cl_mem buffer = probe.create([&] {
    return probe.cl.clCreateBuffer(probe.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size,
                                   data.data(), &probe.errcode);
  });
  probe.set_up([&] { return probe.cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer); });
  const bool has_run = probe.wait_for_commands(Outcome::of(launch(
                           probe, kernel, dimensions, global_size, local_size))) == Outcome{};
  if (!has_run) probe.request_new_worker();
  require(has_run);
  probe.set_up([&] {
    return probe.cl.clEnqueueReadBuffer(probe.queue(), buffer, CL_TRUE, 0, size, data.data(), 0,
                                        nullptr, nullptr);
  });
  return data;
}

Observation::Observation(ProbeContext& probe, const Statements& all, const std::string& statement,
                         std::span<const Operands> given, const std::string& options) {
  const auto which = static_cast<cl_int>(std::ranges::find(all, statement) - all.begin());
  require(static_cast<std::size_t>(which) < all.size());
  cl_kernel kernel = observing_kernel(probe, source_of_statements(all), options);
  probe.set_up([&] { return probe.cl.clSetKernelArg(kernel, 1, sizeof which, &which); });

  Numbers data;
  for (std::size_t item = 0; item < observed_items; ++item) {
    const Operands& own = operands.emplace_back(given[item % given.size()]);
    data.insert(data.end(), {0, own.a, own.b, own.c, 0});
  }
  const std::size_t limit = work_group_info(probe, kernel, CL_KERNEL_WORK_GROUP_SIZE);
  const std::size_t group = limit >= observed_items ? observed_items : 1;
  data = observe(probe, kernel, data, 1, &observed_items, &group);
  for (std::size_t start = 0; start < data.size(); start += numbers_per_item) {
    require(data[start + 4] == 1);
    results.push_back(data[start]);
  }
}

bool Observation::is_explained_by(
    std::size_t size, const std::function<std::uint64_t(const Operands&)>& predict) const {
  return std::ranges::equal(operands, results, [&](const Operands& given, std::uint64_t result) {
    return (predict(given) ^ result) << (64 - 8 * size) == 0;
  });
}

}  // namespace clpersona::recorder
