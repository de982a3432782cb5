#include "tools/explain/format_differences.hpp"

#include <algorithm>
#include <set>

#include "persona/model/capabilities.hpp"
#include "persona/spec/symbols.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

using persona::ImageUse;

/// The list with which the mock answers.
persona::FormatList list_for(const persona::ImageFormats& formats, ImageUse use) {
  const persona::FormatList* list = persona::find_format_list(formats, use);
  return list != nullptr ? *list : persona::FormatList();
}

std::set<ImageUse> uses_of_both(const persona::ImageFormats& one,
                                const persona::ImageFormats& other) {
  std::set<ImageUse> uses;
  for (const persona::ImageFormats* formats : {&one, &other}) {
    for (const auto& [use, list] : formats->lists) uses.insert(use);
  }
  return uses;
}

std::string name_of_type(ImageUse use) {
  return "image_formats@" + symbol_name(persona::Symbols::mem_object_type, use.type);
}

std::string name_of_list(ImageUse use) {
  return format("{}@{}", name_of_type(use), flags_text(persona::Symbols::mem_flags, use.access));
}

std::string format_list_text(const persona::FormatList& list) {
  if (list.error != CL_SUCCESS) return persona::error_name(list.error);
  std::vector<std::string> names;
  names.reserve(list.formats.size());
  for (const persona::ImageFormat item : list.formats) names.push_back(image_format_text(item));
  return join(names, ", ");
}

/// The name of as many lists as possible that, like this one, all have a format or all lack it.
std::string widest_name(ImageUse use, const std::set<ImageUse>& all,
                        const std::set<ImageUse>& having) {
  bool is_everywhere = true;
  bool is_in_type = true;
  bool is_in_access = true;
  for (const ImageUse& other : all) {
    if (having.contains(other) == having.contains(use)) continue;
    is_everywhere = false;
    is_in_type = is_in_type && other.type != use.type;
    is_in_access = is_in_access && other.access != use.access;
  }
  if (is_everywhere) return "image_formats";
  if (is_in_type) return name_of_type(use);
  return is_in_access ? "image_formats@" + flags_text(persona::Symbols::mem_flags, use.access)
                      : name_of_list(use);
}

using UsesByFormat = std::map<persona::ImageFormat, std::set<ImageUse>>;

UsesByFormat uses_by_format(const persona::ImageFormats& formats, const std::set<ImageUse>& uses) {
  UsesByFormat by_format;
  for (const ImageUse& use : uses) {
    for (const persona::ImageFormat item : list_for(formats, use).formats)
      by_format[item].insert(use);
  }
  return by_format;
}

}  // namespace

Differences format_differences(const persona::ImageFormats& good,
                               const persona::ImageFormats& bad) {
  const std::set<ImageUse> uses = uses_of_both(good, bad);
  UsesByFormat from = uses_by_format(good, uses);
  UsesByFormat to = uses_by_format(bad, uses);
  for (const auto& entry : to) from.try_emplace(entry.first);
  Differences differences;
  for (const auto& [item, had] : from) {
    const std::set<ImageUse>& has = to[item];
    std::vector<ImageUse> changed;
    std::ranges::set_symmetric_difference(had, has, std::back_inserter(changed));
    std::set<std::string> names;
    for (const ImageUse& use : changed) {
      const bool is_added = has.contains(use);
      const std::string name = widest_name(use, uses, has);
      if (!names.insert(name).second) continue;
      differences.push_back(item_difference(Difference::Kind::image_format, name,
                                            image_format_text(item), is_added, good.inferred,
                                            bad.inferred));
    }
  }
  return differences;
}

Differences remaining_format_differences(const persona::ImageFormats& reached,
                                         const persona::ImageFormats& bad) {
  Differences differences;
  for (const ImageUse& use : uses_of_both(reached, bad)) {
    const std::string from = format_list_text(list_for(reached, use));
    const std::string to = format_list_text(list_for(bad, use));
    if (from == to) continue;
    differences.push_back(plain_difference(Difference::Kind::detail, name_of_list(use),
                                           {from, reached.inferred}, {to, bad.inferred}));
  }
  return differences;
}

}  // namespace clpersona::tools
