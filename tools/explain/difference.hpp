#pragma once

// One fact in which the failing persona differs from the passing one, with the edits that give the
// passing persona the other's value.

#include <optional>
#include <string>
#include <vector>

#include "persona/model/profile.hpp"

namespace clpersona::tools {

/// A platform or a device, by its indexes in Layout.
struct Owner {
  std::size_t platform = 0;
  std::optional<std::size_t> device;

  auto operator<=>(const Owner&) const = default;
};

struct FactValue {
  std::string text;
  std::string inferred;  ///< empty if it was observed
};

struct Difference {
  /// Of two differences that both make the command fail, the search finds that of the earlier kind.
  enum class Kind : std::uint8_t {
    layout,
    defect,
    unadvertised,  ///< it makes up for a feature that is not offered
    feature,
    answer,
    conduct,
    compiler,
    macro,
    image_format,
    function,
    platform_feature,
    detail,  ///< what few programs can notice, such as the order of a list
  };

  Kind kind = Kind::detail;
  /// As --set or --without takes it.
  std::string name;
  FactValue good;
  FactValue bad;

  /// For --set, without a number.
  std::vector<std::string> assignments;
  /// A simpler edit that is likely to have the same effect: for --without, or else for --set.
  std::string unwanted;
  std::string short_assignment;

  /// The names by which a program or a finding would mention it.
  std::vector<std::string> words;
  /// The queries whose answers it changes.
  std::vector<cl_uint> queries;
  /// Higher if it drags more other facts along, which may be the real cause.
  std::size_t reach = 0;

  /// More than one only if it holds for every device, or every platform.
  std::vector<Owner> owners;
};

/// For the edit "NAME=VALUE", with the failing persona's value.
Difference plain_difference(Difference::Kind kind, const std::string& name, FactValue good,
                            FactValue bad);

/// For the edit "LIST+=ITEM" or "LIST-=ITEM".
Difference item_difference(Difference::Kind kind, const std::string& list, const std::string& item,
                           bool is_added, std::string good_inferred, std::string bad_inferred);

using Differences = std::vector<Difference>;

/// Indexes into Differences.
using Choice = std::vector<std::size_t>;

}  // namespace clpersona::tools
