// Times a kernel of long_kernels.cl on the loader's first device, and prints one line of JSON.
//   long_kernels FILE.cl KERNEL [SIZE [REPETITIONS [OUTPUT]]]
// The work is proportional to SIZE, which is 1000 by default. OUTPUT receives the result's bytes.
//   long_kernels new
// times two small kernels that no cache has seen, each from its source to its result.

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace {

using Sizes = std::array<std::size_t, 3>;

void must(cl_int code) {
  if (code == CL_SUCCESS) return;
  std::fprintf(stderr, "a call failed with %d\n", code);
  std::exit(1);
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  std::size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

/// One kernel with its arguments, which are added in order. The first is its result.
class Job {
 public:
  Job() {
    cl_platform_id platform = nullptr;
    must(clGetPlatformIDs(1, &platform, nullptr));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr));
    context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
    queue_ = clCreateCommandQueue(context_, device_, 0, nullptr);
  }

  void build(const std::string& source, const std::string& name) {
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    must(clBuildProgram(program, 1, &device_, "", nullptr, nullptr));
    kernel_ = clCreateKernel(program, name.c_str(), nullptr);
    argument_count_ = 0;
  }

  void add(std::size_t size, const void* value) {
    must(clSetKernelArg(kernel_, argument_count_++, size, value));
  }

  /// A buffer of random words, or of small whole floats, whose sums are exact. It is written in
  /// pieces, so that the host holds no second copy.
  template <class Word>
  void add_buffer(std::size_t count) {
    cl_mem buffer = clCreateBuffer(context_, 0, count * sizeof(Word), nullptr, nullptr);
    constexpr std::size_t piece = 16384;
    for (std::size_t done = 0; done < count; done += piece) {
      const std::vector<Word> words = random_words<Word>(std::min(piece, count - done));
      must(clEnqueueWriteBuffer(queue_, buffer, CL_TRUE, done * sizeof(Word),
                                words.size() * sizeof(Word), words.data(), 0, nullptr, nullptr));
    }
    add_memory(buffer, count * sizeof(Word), {});
  }

  void add_image(std::size_t width, std::size_t height) {
    const cl_image_format layout{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    cl_mem image = clCreateImage(context_, 0, &layout, &shape, nullptr, nullptr);
    for (std::size_t row = 0; row < height; ++row) {
      must(clEnqueueWriteImage(queue_, image, CL_TRUE, Sizes{0, row, 0}.data(),
                               Sizes{width, 1, 1}.data(), 0, 0, random_words<cl_uint>(width).data(),
                               0, nullptr, nullptr));
    }
    add_memory(image, width * height * 4, {width, height, 1});
  }

  void run() const {
    must(clEnqueueNDRangeKernel(queue_, kernel_, global[1] != 0 ? 2 : 1, nullptr, global.data(),
                                local.data(), 0, nullptr, nullptr));
    must(clFinish(queue_));
  }

  std::string result() const {
    std::string bytes(result_size_, '\0');
    must(result_region_[0] != 0
             ? clEnqueueReadImage(queue_, result_, CL_TRUE, Sizes{}.data(), result_region_.data(),
                                  0, 0, bytes.data(), 0, nullptr, nullptr)
             : clEnqueueReadBuffer(queue_, result_, CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                                   nullptr, nullptr));
    return bytes;
  }

  Sizes global{};
  Sizes local{};
  std::size_t memory_bytes = 0;

 private:
  template <class Word>
  std::vector<Word> random_words(std::size_t count) {
    std::vector<Word> words(count);
    for (Word& word : words)
      word = static_cast<Word>(std::is_floating_point_v<Word> ? random_() % 16 : random_());
    return words;
  }

  void add_memory(cl_mem memory, std::size_t size, const Sizes& region) {
    if (argument_count_ == 0) {
      result_ = memory;
      result_size_ = size;
      result_region_ = region;
    }
    memory_bytes += size;
    add(sizeof memory, &memory);
  }

  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
  cl_uint argument_count_ = 0;
  cl_mem result_ = nullptr;
  std::size_t result_size_ = 0;
  Sizes result_region_{};
  std::mt19937 random_;
};

void set_up_sgemm(Job& job, std::size_t size) {
  constexpr std::size_t columns = 512;
  job.global = {columns, size};
  job.local = {64, 1};
  job.add_buffer<float>(size * columns);
  job.add_buffer<float>(size * columns);
  job.add_buffer<float>(columns * columns);
  const cl_int n = columns;
  job.add(sizeof n, &n);
}

void set_up_hash(Job& job, std::size_t size) {
  job.global = {size * 1024};
  job.local = {128};
  job.add_buffer<cl_uint>(job.global[0] * 8);
  job.add_buffer<cl_uint>(job.global[0] * 16);
  job.add_buffer<cl_uint>(64 + 8);
}

void set_up_divergent(Job& job, std::size_t size) {
  job.global = {size * 1024};
  job.local = {128};
  job.add_buffer<cl_uint>(job.global[0]);
  job.add_buffer<cl_uint>(job.global[0]);
}

void set_up_reduction(Job& job, std::size_t size) {
  job.global = {size * 16384};
  job.local = {256};
  job.add_buffer<float>(job.global[0] / job.local[0]);
  job.add_buffer<float>(job.global[0]);
  job.add(job.local[0] * sizeof(float), nullptr);
}

void set_up_filter(Job& job, std::size_t size) {
  job.global = {1024, size};
  job.local = {64, 1};
  job.add_image(job.global[0], size);
  job.add_image(job.global[0], size);
}

double time_new_kernel(Job& job) {
  const auto number = static_cast<cl_uint>(std::random_device()());
  const double start = wall_seconds();
  job.build("kernel void k(global uint* out) { out[get_global_id(0)] = get_global_id(0) + " +
                std::to_string(number) + "u; }",
            "k");
  job.global = job.local = {64};
  job.add_buffer<cl_uint>(64);
  job.run();
  const bool is_right =
      job.result().starts_with({reinterpret_cast<const char*>(&number), sizeof number});
  must(is_right ? CL_SUCCESS : CL_INVALID_VALUE);
  return wall_seconds() - start;
}

void time_long_kernel(Job& job, int repetitions) {
  double cpu = 1e9;
  double wall = 1e9;
  job.run();  // drivers compile at the first launch
  for (int turn = 0; turn < repetitions; ++turn) {
    const double cpu_start = cpu_seconds();
    const double wall_start = wall_seconds();
    job.run();
    cpu = std::min(cpu, cpu_seconds() - cpu_start);
    wall = std::min(wall, wall_seconds() - wall_start);
  }
  std::printf(R"({"cpu": %g, "wall": %g, "peak": %zu, "buffers": %zu})"
              "\n",
              cpu, wall, peak_bytes(), job.memory_bytes);
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, void (*)(Job&, std::size_t)> set_up{{"sgemm", set_up_sgemm},
                                                                  {"hash", set_up_hash},
                                                                  {"divergent", set_up_divergent},
                                                                  {"reduction", set_up_reduction},
                                                                  {"filter", set_up_filter}};
  Job job;
  if (count == 2 && words[1] == std::string("new")) {
    const double first = time_new_kernel(job);
    std::printf("{\"first\": %g, \"further\": %g}\n", first, time_new_kernel(job));
    return 0;
  }
  if (count < 3 || !set_up.contains(words[2])) {
    std::fputs("usage: long_kernels FILE.cl KERNEL [SIZE [REPETITIONS [OUTPUT]]]\n", stderr);
    return 2;
  }
  std::ifstream source(words[1]);
  job.build({std::istreambuf_iterator<char>(source), {}}, words[2]);
  set_up.at(words[2])(job, count > 3 ? std::stoul(words[3]) : 1000);
  time_long_kernel(job, count > 4 ? std::stoi(words[4]) : 3);
  if (count > 5) std::ofstream(words[5], std::ios::binary) << job.result();
}
