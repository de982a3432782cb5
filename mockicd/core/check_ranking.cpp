#include "mockicd/core/check_ranking.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/core/consulted.hpp"
#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {
namespace {

/// The position of the narrowest check that fits.
std::optional<std::size_t> place_in(const persona::CheckOrder& order, persona::Rule rule,
                                    persona::Details details) {
  std::optional<std::size_t> place;
  for (std::size_t at = 0; at < order.size(); ++at) {
    if (order[at].rule != rule || !details.has(order[at].details)) continue;
    if (!place || order[at].details.count() > order[*place].details.count()) place = at;
  }
  return place;
}

}  // namespace

bool CheckRanking::hold(const Device& device, persona::Rule rule, const persona::Situation& call,
                        const persona::Outcome& outcome, const Rejection& rejection) {
  if (is_open_) note_check_order_consulted();
  const persona::CheckOrder* order =
      is_open_ && !device.strict ? device.conduct().check_order(call.function) : nullptr;
  if (order == nullptr) return false;
  std::optional<std::size_t> place = place_in(*order, rule, call.details);
  // A driver crashes for want of a check, and mostly after the checks that it does make.
  if (!place && outcome.kind != persona::Outcome::Kind::rejected) place = last;
  if (!place) return rejection_ && rejection_place_ != last;
  if (!rejection_ || *place < rejection_place_) {
    rejection_ = std::make_unique<Rejection>(rejection);
    rejection_place_ = *place;
  }
  return true;
}

void CheckRanking::note_accepted(const Device& device, persona::Rule rule,
                                 const persona::Situation& call) {
  const persona::CheckOrder* order =
      is_open_ && !device.strict ? device.conduct().check_order(call.function) : nullptr;
  if (order == nullptr || !persona::leaves_no_work(rule)) return;
  acceptance_place_ =
      std::min(acceptance_place_, place_in(*order, rule, call.details).value_or(last));
}

bool CheckRanking::settle() {
  if (acceptance_place_ >= rejection_place_) throw_if_held();
  Call::current().add_finding(
      FindingKind::tolerated, rejection_->cause,
      rejection_->message + "; the driver returns before this check, since the call has no work");
  rejection_.reset();
  return false;
}

void CheckRanking::throw_if_held() {
  is_open_ = false;
  if (!rejection_) return;
  const Rejection held = std::move(*rejection_);
  rejection_.reset();
  throw Rejection(held);
}

}  // namespace clpersona::mockicd
