#pragma once

// Machines between the passing persona and the failing one. Each is the passing persona with edits,
// so the `run` command that has those edits shows the same machine.

#include "tools/explain/layout.hpp"
#include "tools/run/launch.hpp"

namespace clpersona::tools {

struct Hybrid {
  /// These follow the user's own.
  Edits edits;
  persona::Profile profile;
  Layout::Arrangement arrangement;
};

class Hybrids {
 public:
  /// `good` is the passing persona before `user_edits`. The layout must outlive this.
  Hybrids(persona::Profile good, Edits user_edits, const Layout& layout);

  /// The steps of the layout come first. All together give the failing machine.
  const Differences& differences() const { return differences_; }

  /// Every fact of it has the value of one of the two machines. A difference of a device that the
  /// choice does not add has no effect. Throws Error if the edits do not fit together.
  Hybrid exact(Choice choice) const;

  /// With the edits that a person would write, whose side effects are left as they are.
  Hybrid brief(Choice choice) const;

  /// The user's edits, and then these.
  Edits after_user_edits(const Edits& edits) const;

  /// Whether it refuses a query for which this is true, which its version or an extension
  /// promises, and which the failing machine answers.
  bool lacks_answer(const Hybrid& hybrid, const std::function<bool(cl_uint)>& matters) const;

 private:
  Choice everything() const;
  /// A profile may hold a name that no edit can spell. This drops such differences from `first` on.
  void drop_unusable(std::size_t first);
  Hybrid with_edits(Layout::Arrangement arrangement, Edits edits) const;
  Edits edits_of(const Choice& choice, const Layout::Arrangement& arrangement, bool is_brief) const;

  /// Calls `visit(owner, sides)` for each platform and device.
  template <class Visit>
  void for_each_part(const Hybrid& hybrid, const Visit& visit) const;
  /// Adds what `find(sides)` returns for each platform and device. Returns whether any was new.
  template <class Find>
  bool add_differences(const Hybrid& reached, const Find& find);

  persona::Profile good_;
  Edits user_edits_;
  const Layout& layout_;
  Differences differences_;
};

/// "2:" for the third device or platform. Empty if the difference holds for all.
std::string number_prefix(const Difference& difference, const Layout::Arrangement& arrangement);

}  // namespace clpersona::tools
