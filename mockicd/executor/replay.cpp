#include "mockicd/executor/replay.hpp"

#include <algorithm>

#include "persona/exchange/results.hpp"
#include "support/error.hpp"

namespace clpersona::mockicd::executor {
namespace {

using persona::LaunchKey;
using ParameterKind = persona::Parameter::Kind;

/// What a launch key says about the variables of a program. See LaunchKey::history.
struct ProgramHistory {
  std::vector<std::string> digests;  ///< one for each of Build::recorded_keys
  bool has_replayed = false;
  bool ran_on_fallback = false;
};

/// An operand's memory as the recorder sees it: the rows of an image are packed.
class Contents {
 public:
  explicit Contents(const Operand& operand)
      : image_(operand.image), bytes_(operand.is_pointer ? operand.whole : operand.bytes) {
    if (image_ == nullptr) return;
    const Extent extent = image_->extent();
    pixels_.resize(Layout::of(extent).end(extent));
    each_row([&](std::size_t at, std::size_t packed, std::size_t size) {
      std::memcpy(&pixels_[packed], &bytes_[at], size);
    });
  }

  std::string_view view() const {
    return image_ != nullptr
               ? pixels_
               : std::string_view(reinterpret_cast<const char*>(bytes_.data()), bytes_.size());
  }

  void write(std::size_t offset, std::string_view chunk) {
    if (saturating_add(offset, chunk.size()) > view().size())
      fail("a recorded result lies outside its memory");
    std::memcpy(image_ != nullptr ? static_cast<void*>(&pixels_[offset]) : &bytes_[offset],
                chunk.data(), chunk.size());
    is_changed_ = true;
  }

  void store() const {
    if (image_ == nullptr || !is_changed_) return;
    each_row([&](std::size_t at, std::size_t packed, std::size_t size) {
      std::memcpy(&bytes_[at], &pixels_[packed], size);
    });
  }

 private:
  template <class Visit>
  void each_row(Visit visit) const {
    for_each_row(image_->extent(), image_->layout, Layout::of(image_->extent()), visit);
  }

  const ImageShape* image_;
  std::span<std::byte> bytes_;
  std::string pixels_;
  bool is_changed_ = false;
};

/// Appends to `views`, which holds the views of the earlier operands.
std::string operand_words(const Operand& operand, const Contents& contents,
                          std::vector<persona::MemoryView>& views) {
  const ParameterKind kind =
      operand.parameter != nullptr ? operand.parameter->kind : ParameterKind::buffer;
  persona::MemoryView& view = views.emplace_back();
  if (kind == ParameterKind::scalar || kind == ParameterKind::structure) {
    return persona::value_key_text(operand.value, operand.parameter->is_vector_of_3());
  }
  if (kind == ParameterKind::local) return persona::local_key_text(operand.local_bytes);
  if (kind == ParameterKind::sampler) {
    return persona::sampler_key_text(operand.sampler.normalized, operand.sampler.addressing,
                                     operand.sampler.filter);
  }
  if (kind == ParameterKind::pipe || kind == ParameterKind::queue) return "a pipe or a queue";
  if (operand.bytes.data() == nullptr) return persona::null_key_text;
  if (operand.whole.empty()) return "memory that OpenCL did not allocate";
  const auto offset = static_cast<std::size_t>(operand.bytes.data() - operand.whole.data());
  view = {contents.view(), "", operand.whole.data(), operand.is_pointer ? 0 : offset};
  if (operand.is_pointer) view.shape = persona::pointer_key_text(offset);
  if (operand.image != nullptr)
    view.shape = persona::image_key_text(operand.image->format, operand.image->size);
  return persona::memory_key_text(view, std::span(views).first(views.size() - 1));
}

std::size_t similarity(const LaunchKey& launch, const LaunchKey& recorded) {
  std::size_t same = launch.sizes == recorded.sizes ? 1 + launch.arguments.size() : 0;
  for (std::size_t index = 0; index < std::min(launch.arguments.size(), recorded.arguments.size());
       ++index) {
    same += launch.arguments[index] == recorded.arguments[index] ? 1 : 0;
  }
  return same;
}

std::string why_not_recorded(const std::vector<LaunchKey>& keys, const persona::Results& results) {
  if (keys.empty()) {
    return "its program was not recorded with this source, these included files and these options";
  }
  const LaunchKey& key = keys.front();
  const LaunchKey* nearest = nullptr;
  for (auto entry = results.launches.lower_bound({key.program, key.kernel});
       entry != results.launches.end() && entry->first.program == key.program &&
       entry->first.kernel == key.kernel;
       ++entry) {
    if (nearest == nullptr || similarity(key, entry->first) > similarity(key, *nearest))
      nearest = &entry->first;
  }
  if (nearest == nullptr) return "no launch of this kernel was recorded";
  if (*nearest == key)
    return "its results on the real device differed each time, and all the recorded ones have been "
           "replayed";
  return "compared with the closest recorded launch, " + persona::launch_difference(key, *nearest);
}

}  // namespace

const persona::Writes* Replay::ResultsFile::take_outcome(const std::vector<LaunchKey>& keys,
                                                         const Build& build) {
  for (const LaunchKey& key : keys) {
    const auto found = results.launches.find(key);
    if (found == results.launches.end()) continue;
    // The build has reported on its first key.
    if (&key != &keys.front()) build.report_if_ambiguous(key.program);
    const std::vector<persona::Writes>& outcomes = found->second;
    const std::size_t repetition = outcomes.size() > 1 ? replay_counts[&found->first]++ : 0;
    return repetition < outcomes.size() ? &outcomes[repetition] : nullptr;
  }
  return nullptr;
}

Replay::ResultsFile& Replay::load(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  ResultsFile& file = entry->second;
  try {
    if (is_new) file.results = persona::load_results(path);
  } catch (const Error& error) {
    file.load_error = error.what();
  }
  if (!file.load_error.empty())
    cannot_model("unreadable-results", CL_OUT_OF_RESOURCES, "{}", file.load_error);
  return file;
}

void Replay::reset() {
  for (auto& [path, file] : files_) file.replay_counts.clear();
}

bool Replay::handles(const KernelOnDevice& kernel) const {
  return !kernel.device.profile.results.empty();
}

bool Replay::run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) {
  ResultsFile& file = load(launch.kernel.device.profile.results);
  Build& build = *launch.kernel.build;
  auto& history = state_of<ProgramHistory>(build);
  const NDRange& range = launch.range;
  LaunchKey key{
      .kernel = launch.kernel.built.name(),
      .sizes = persona::sizes_key_text(range.dimensions, range.offset.data(), range.global.data(),
                                       range.has_local_size ? range.local.data() : nullptr)};
  std::vector<Contents> contents(operands.begin(), operands.end());
  std::vector<persona::MemoryView> views;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    key.arguments.push_back(operand_words(operands[index], contents[index], views));
  }
  std::vector<LaunchKey> keys(build.recorded_keys.size(), key);
  history.digests.resize(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    keys[index].program = build.recorded_keys[index];
    keys[index].history = history.digests[index];
  }
  const bool has_variables = build.global_variable_bytes != 0;
  const persona::Writes* writes =
      history.ran_on_fallback ? nullptr : file.take_outcome(keys, build);
  if (writes == nullptr) {
    // The fallback's copy of the program's variables has not seen any replayed launch.
    if (has_fallback && !history.has_replayed) {
      history.ran_on_fallback = has_variables;
      return false;
    }
    cannot_model("no-recorded-results", CL_OUT_OF_RESOURCES,
                 "kernel {} has no recorded results: {}; record this run on the real device{}",
                 key.kernel, why_not_recorded(keys, file.results),
                 has_fallback ? "" : ", or add --execute");
  }
  try {
    for (const persona::Write& write : *writes) {
      if (write.argument >= contents.size()) fail("a recorded result has no argument");
      contents[write.argument].write(write.offset, file.results.chunk(write.chunk));
    }
  } catch (const Error& error) {
    cannot_model("unreadable-results", CL_OUT_OF_RESOURCES, "{}: {}",
                 launch.kernel.device.profile.results, error.what());
  }
  for (const Contents& each : contents) each.store();
  if (has_variables) {
    std::ranges::transform(keys, history.digests.begin(), &LaunchKey::digest);
    history.has_replayed = true;
  }
  return true;
}

}  // namespace clpersona::mockicd::executor
