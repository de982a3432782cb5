#pragma once

// A profile as named entries, which `show` lists, `diff` compares and `matrix` searches.

#include "persona/model/profile.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::tools {

struct Entry {
  enum class Part : std::uint8_t {
    answer,
    habit,
    device_list,
    functions,
    formats,
    compiler,
    conduct,
    kernel,
    recording,
    program,
  };

  Part part = Part::answer;
  std::string name;
  std::string text;
  /// Where the value is a set, such as extensions: its items.
  std::optional<std::vector<std::string>> items;
  /// Equal in two entries just when a program cannot tell them apart.
  std::string exact;
  std::string inferred;
  const persona::Query* query = nullptr;
  std::optional<std::uint64_t> number;
};

/// A number's entry has its size in units added to the text.
Entry answer_entry(persona::Scope scope, cl_uint id, const persona::Answer& answer);

std::vector<Entry> flat_profile(const persona::Platform& platform);
std::vector<Entry> flat_profile(const persona::Device& device);

/// "value [inferred: why]".
std::string marked_text(const Entry& entry);

/// For an entry of conduct. Traits count as departing.
bool departs_from_specification(const Entry& entry);

/// The items, separated by `separator`, in lines that start at column `indent` and end near 100.
std::string wrapped(const std::vector<std::string>& items, std::string_view separator,
                    std::size_t indent);

}  // namespace clpersona::tools
