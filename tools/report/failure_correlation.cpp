#include "tools/report/failure_correlation.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "persona/model/capabilities.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

/// The failing personas, or the passing ones.
using Side = std::vector<const EntriesByName*>;
/// For each failing persona, or each passing one, its entries of one name.
using EntriesPerPersona = std::vector<const std::vector<Entry>*>;

struct Correlation {
  std::string text;
  /// The extension or other item that it is about, if the entry is a list.
  std::string item;
  bool is_extra_item = false;
};

/// These are of the part device_list, which no other entry here is.
std::vector<Entry> topology_entries(const persona::Profile& profile) {
  std::array<std::size_t, 2> devices{};
  std::array<std::size_t, 2> gpus{};
  for (std::size_t index = 0; const persona::Platform& platform : profile.platforms) {
    const bool is_first = index++ == 0;
    devices[0] += platform.devices.size();
    gpus[0] += devices_of_type(platform, CL_DEVICE_TYPE_GPU).positions.size();
    if (is_first) std::tie(devices[1], gpus[1]) = std::pair(devices[0], gpus[0]);
  }
  std::vector<Entry> entries;
  for (const auto& [name, count] :
       {std::pair("platforms", profile.platforms.size()), std::pair("devices", devices[0]),
        std::pair("GPUs", gpus[0]), std::pair("devices on the first platform", devices[1]),
        std::pair("GPUs on the first platform", gpus[1])}) {
    entries.push_back({.part = Entry::Part::device_list,
                       .name = format("the number of {}", name),
                       .text = std::to_string(count),
                       .number = count});
  }
  return entries;
}

bool can_correlate(const Entry& entry) {
  if (entry.query != nullptr) return entry.query->variability == persona::Variability::fixed;
  // Every driver has its own narrowed facts, so hundreds would go with any set of failures.
  if (entry.part == Entry::Part::conduct)
    return entry.name.find('@') == std::string::npos && departs_from_specification(entry);
  return entry.part != Entry::Part::query_handling && entry.part != Entry::Part::program &&
         entry.part != Entry::Part::answer && entry.part != Entry::Part::device_list;
}

EntriesByName entries_by_name(const MatrixRun& run) {
  const persona::Profile& profile = run.machine.profile;
  const std::set<std::size_t>& used = run.verdict.journal.used_devices;
  EntriesByName by_name;
  const auto add = [&](std::vector<Entry> entries) {
    for (Entry& entry : entries) {
      if (can_correlate(entry)) by_name[entry.name].push_back(std::move(entry));
    }
  };
  for (std::size_t number = 0; const persona::Platform& platform : profile.platforms) {
    bool is_used = used.empty();
    for (const persona::Device& device : platform.devices) {
      if (!used.contains(number++)) continue;
      add(flat_profile(device));
      is_used = true;
    }
    if (is_used) add(flat_profile(platform));
  }
  for (const Entry& entry : topology_entries(profile)) by_name[entry.name].push_back(entry);
  return by_name;
}

EntriesPerPersona entries_named(const Side& side, const std::string& name) {
  static const std::vector<Entry> none;
  EntriesPerPersona column;
  for (const EntriesByName* by_name : side) {
    const auto found = by_name->find(name);
    column.push_back(found != by_name->end() ? &found->second : &none);
  }
  return column;
}

/// Compares the failing and passing personas' entries of one name. A persona has a value if any of
/// its devices has it, and lacks an item if any or if all of them do.
class EntryComparison {
 public:
  EntryComparison(EntriesPerPersona failing, EntriesPerPersona passing)
      : failing_(std::move(failing)), passing_(std::move(passing)) {}

  std::vector<Correlation> correlations(const std::string& name) const {
    std::vector<Correlation> found;
    std::set<std::string> items;
    for (const EntriesPerPersona* side : {&failing_, &passing_}) {
      for (const std::vector<Entry>* entries : *side) {
        for (const Entry& entry : *entries) {
          if (entry.items) items.insert(entry.items->begin(), entry.items->end());
        }
      }
    }
    for (const std::string& item : items) {
      const auto holds = [&](const Entry& entry) {
        return entry.items && std::ranges::count(*entry.items, item) != 0;
      };
      if (separates(holds)) found.push_back({format("{} has {}", name, item), item, true});
      if (separates(std::not_fn(holds)) || separates(holds, /*is_lacked=*/true)) {
        found.push_back({format("{} lacks {}", name, item), item});
      }
    }
    if (!items.empty()) return found;
    for (const std::string& correlation : {bound(true), bound(false)}) {
      if (!correlation.empty()) return {{format("{} {}", name, correlation)}};
    }
    for (const Entry& candidate : *failing_.front()) {
      if (separates([&](const Entry& entry) { return entry.text == candidate.text; })) {
        return {{format("{} is {}", name, marked_text(candidate))}};
      }
    }
    if (std::ranges::all_of(failing_, &std::vector<Entry>::empty) &&
        std::ranges::none_of(passing_, &std::vector<Entry>::empty) &&
        passing_.front()->front().query != nullptr) {
      return {{name + " is not answered"}};
    }
    return found;
  }

 private:
  bool separates(const std::function<bool(const Entry&)>& test, bool is_lacked = false) const {
    const auto has_it = [&](const std::vector<Entry>* entries) {
      return std::ranges::any_of(*entries, test) != is_lacked;
    };
    return std::ranges::all_of(failing_, has_it) && std::ranges::none_of(passing_, has_it);
  }

  /// Describes the threshold if all failing values are below (or above) all passing ones. Otherwise
  /// empty.
  std::string bound(bool below) const {
    const auto is_beyond = [below](const Entry& entry, const Entry& other) {
      return entry.number &&
             (below ? *entry.number < *other.number : *entry.number > *other.number);
    };
    const auto keep_farthest = [&](const std::vector<Entry>& entries, const Entry*& farthest) {
      for (const Entry& entry : entries) {
        if (entry.number && (farthest == nullptr || is_beyond(entry, *farthest))) farthest = &entry;
      }
    };
    const Entry* nearest_passing = nullptr;
    for (const std::vector<Entry>* entries : passing_) keep_farthest(*entries, nearest_passing);
    if (nearest_passing == nullptr) return {};
    const Entry* nearest_failing = nullptr;
    for (const std::vector<Entry>* entries : failing_) {
      const Entry* own = nullptr;
      keep_farthest(*entries, own);
      if (own == nullptr || !is_beyond(*own, *nearest_passing)) return {};
      if (nearest_failing == nullptr || is_beyond(*nearest_failing, *own)) nearest_failing = own;
    }
    return format("is at {} {}; the others have at {} {}", below ? "most" : "least",
                  marked_text(*nearest_failing), below ? "least" : "most", nearest_passing->text);
  }

  EntriesPerPersona failing_;
  EntriesPerPersona passing_;
};

std::vector<EntriesByName> entries_of_each(const std::vector<const MatrixRun*>& runs) {
  std::vector<EntriesByName> all_entries;
  all_entries.reserve(runs.size());
  for (const MatrixRun* run : runs) all_entries.push_back(entries_by_name(*run));
  return all_entries;
}

/// The signs that a difference matters to the command.
class Evidence {
 public:
  static constexpr int used = 4;

  Evidence(const std::vector<const MatrixRun*>& failing, const std::string& cause,
           const std::string& command_files)
      : journal_(failing.front()->verdict.journal),
        cause_(cause),
        log_(failing.front()->log_tail(4000)),
        command_files_(command_files) {}

  /// Higher is stronger.
  int weight(const Entry& entry, const std::string& item) const {
    if (journal_.used_devices.empty() && entry.part == Entry::Part::device_list) return 4 * used;
    const std::string name = split(entry.name).back();
    const bool is_asked = entry.query != nullptr ? journal_.counters.was_queried(entry.query->id)
                                                 : journal_.consulted.contains(name);
    const std::string word = item.empty() ? name : item.substr(0, item.find_first_of("= "));
    // Without an underscore it may be an ordinary word.
    if (word.find('_') == std::string::npos) return is_asked ? used : 0;
    const bool is_cause = mentions(cause_, word) ||
                          std::ranges::count(journal_.findings, word, &JournalFinding::cause) != 0;
    const bool is_in_files = !item.empty() && mentions(command_files_, word);
    const bool is_compiled =
        is_in_files && journal_.counters.builds != 0 &&
        (entry.part == Entry::Part::compiler || entry.name == "CL_DEVICE_EXTENSIONS");
    return (is_cause ? 2 * used : 0) + (is_asked || is_compiled ? used : 0) +
           (mentions(log_, word) ? 2 : 0) + (is_in_files ? 1 : 0);
  }

 private:
  static bool mentions(std::string_view text, std::string_view word) {
    for (std::size_t at = text.find(word); at != std::string_view::npos;
         at = text.find(word, at + 1)) {
      const std::size_t end = at + word.size();
      if (end == text.size() || (text[end] != '_' && std::isalnum(text[end] & 0x7F) == 0))
        return true;
    }
    return false;
  }

  const Journal& journal_;
  const std::string& cause_;
  std::string log_;
  const std::string& command_files_;
};

std::size_t difference_count(const EntriesByName& left, const EntriesByName& right) {
  std::size_t equal = 0;
  for (const auto& [name, entries] : left) {
    const auto other = right.find(name);
    if (other != right.end() && other->second[0].text == entries[0].text) ++equal;
  }
  // Other devices beside those in use give `explain` more to try.
  constexpr std::size_t other_topology = 200;
  const std::string devices = "the number of devices";
  return left.size() + right.size() - 2 * equal +
         (left.at(devices)[0].text == right.at(devices)[0].text ? 0 : other_topology);
}

}  // namespace

std::string files_of_command(std::vector<std::string> words) {
  constexpr std::size_t max_bytes = std::size_t{16} << 20;
  std::string bytes = join(words, " ");
  words.at(0) = os::find_program(words[0]);
  for (const std::string& path : words) {
    const std::uint64_t size = os::is_special_file(path) ? 0 : os::file_size(path);
    try {
      if (size != 0 && bytes.size() + size <= max_bytes) bytes += os::read_file(path, max_bytes);
    } catch (const Error&) {
      // A program may be executable and not readable.
    }
  }
  return bytes;
}

PassingPersonas::PassingPersonas(std::vector<const MatrixRun*> runs)
    : runs_(std::move(runs)),
      entries_(entries_of_each(runs_)),
      command_files_(runs_.empty() ? "" : files_of_command(runs_[0]->verdict.command)) {}

Correlations PassingPersonas::correlations(
    const std::vector<const MatrixRun*>& failing, const std::string& cause,
    const std::function<bool(const MatrixRun&)>& share_it) const {
  const std::vector<EntriesByName> failed_entries = entries_of_each(failing);
  Side failed;
  for (const EntriesByName& entries : failed_entries) failed.push_back(&entries);
  const bool all_share_it =
      std::ranges::all_of(runs_, [&](const auto* run) { return share_it(*run); });
  Side passed;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (all_share_it || !share_it(*runs_[index])) passed.push_back(&entries_[index]);
  }
  const bool found_no_device = failing.front()->verdict.journal.used_devices.empty();
  // An entry that neither side's first persona has cannot separate the two sides.
  std::map<std::pair<Entry::Part, std::string>, const Entry*> subjects;
  for (const EntriesByName* by_name : {failed.front(), passed.front()}) {
    for (const auto& [name, entries] : *by_name) {
      if (!found_no_device || failed.front()->contains(name)) {
        subjects[{entries[0].part, name}] = entries.data();
      }
    }
  }
  const Evidence evidence(failing, cause, command_files_);
  // Of equal weights, what a device lacks is a likelier cause than what it has in addition.
  std::map<std::pair<int, bool>, std::vector<std::string>, std::greater<>> by_weight;
  for (const auto& [subject, entry] : subjects) {
    const std::string& name = subject.second;
    for (Correlation& correlation :
         EntryComparison(entries_named(failed, name), entries_named(passed, name))
             .correlations(name)) {
      by_weight[{evidence.weight(*entry, correlation.item), !correlation.is_extra_item}].push_back(
          std::move(correlation.text));
    }
  }
  if (by_weight.empty()) return {};
  const int weight = by_weight.begin()->first.first;
  return {by_weight.begin()->second, weight >= Evidence::used, weight > Evidence::used};
}

std::pair<const MatrixRun*, const MatrixRun*> PassingPersonas::nearest_pair(
    const std::vector<const MatrixRun*>& failing) const {
  constexpr std::size_t max_tried = 8;
  std::pair<const MatrixRun*, const MatrixRun*> nearest;
  std::size_t fewest = SIZE_MAX;
  for (const MatrixRun* bad : std::span(failing).first(std::min(failing.size(), max_tried))) {
    const EntriesByName entries = entries_by_name(*bad);
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      const std::size_t count = difference_count(entries, entries_[index]);
      if (count < fewest) nearest = {runs_[index], bad};
      fewest = std::min(fewest, count);
    }
  }
  return nearest;
}

}  // namespace clpersona::tools
