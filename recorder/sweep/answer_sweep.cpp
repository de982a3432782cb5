#include "recorder/sweep/answer_sweep.hpp"

#include <algorithm>

namespace clpersona::recorder {
namespace {

using persona::Answer;
using persona::Answers;
using persona::DriverFailure;
using persona::ParamSizeHandling;

class AnswerSweep {
 public:
  AnswerSweep(Watchdog& watchdog, const InfoFunction& function, persona::Scope scope,
              const Handles& handles)
      : watchdog_(watchdog), function_(function), scope_(scope), handles_(handles) {}

  Answers run() {
    QuerySample unknown;
    answers_.others.driver_failure = watchdog_.guard([&] {
      answers_.others = read_answer(function_, scope_, persona::last_query_id, handles_);
      unknown = sample_query(function_, persona::last_query_id);
    });
    for (const persona::Query& query : persona::queries_of(scope_)) {
      record_if_lost(query.id, watchdog_.guard([&] { record_answer(query.id); }));
    }
    // A driver that crashes on one unknown id would crash on all of them.
    if (answers_.others.driver_failure == DriverFailure::none) sweep_unnamed_ids(unknown);
    learn_buffer_habits();
    if (scope_ == persona::Scope::device) clear_invalid_luid();
    return std::move(answers_);
  }

 private:
  void record_answer(cl_uint id) {
    Answer answer = read_answer(function_, scope_, id, handles_);
    if (answer != answers_.others) answers_.listed[id] = std::move(answer);
  }

  void record_if_lost(cl_uint id, DriverFailure driver_failure) {
    if (driver_failure != DriverFailure::none)
      answers_.listed[id] = {.error = CL_INVALID_VALUE, .driver_failure = driver_failure};
  }

  void sweep_unnamed_ids(const QuerySample& unknown) {
    const std::span<const persona::Query> named = persona::queries_of(scope_);
    auto next_named = named.begin();
    for (cl_uint id = 0; id < persona::last_query_id; ++id) {
      if (next_named != named.end() && next_named->id == id) {
        ++next_named;
        continue;
      }
      record_if_lost(id, watchdog_.guard([&] {
        if (sample_query(function_, id) != unknown) record_answer(id);
      }));
    }
  }

  /// The most common handling is stored once for the platform or device, the others per
  /// answer.
  void learn_buffer_habits() {
    std::vector<ParamSizeHandling> seen;
    ParamSizeHandling& usual = answers_.buffers;
    for (auto& entry : answers_.listed) {
      Answer& answer = entry.second;
      if (!answer.ok()) continue;
      watchdog_.guard(
          [&] { answer.buffers = measure_buffer_habits(function_, entry.first, usual); });
      if (!answer.buffers) continue;
      seen.push_back(*answer.buffers);
      if (std::ranges::count(seen, seen.back()) > std::ranges::count(seen, usual)) {
        usual = seen.back();
      }
    }
    for (auto& [id, answer] : answers_.listed) {
      if (answer.buffers == usual) answer.buffers.reset();
    }
  }

  /// Without a LUID, drivers return stale stack bytes, which can be the same in every call.
  void clear_invalid_luid() {
    if (!answers_.has(CL_DEVICE_LUID_VALID_KHR) || answers_.number(CL_DEVICE_LUID_VALID_KHR) != 0) {
      return;
    }
    for (const cl_uint id : {CL_DEVICE_LUID_KHR, CL_DEVICE_NODE_MASK_KHR}) {
      if (!answers_.listed.contains(id) || !answers_.has(id)) continue;
      Answer& answer = answers_.listed[id];
      answer.bytes.assign(answer.bytes.size(), '\0');
      answer.inferred = "cleared: undefined without a valid LUID";
    }
  }

  Watchdog& watchdog_;
  const InfoFunction& function_;
  persona::Scope scope_;
  const Handles& handles_;
  Answers answers_;
};

}  // namespace

Answers sweep_answers(Watchdog& watchdog, const InfoFunction& function, persona::Scope scope,
                      const Handles& handles) {
  return AnswerSweep(watchdog, function, scope, handles).run();
}

}  // namespace clpersona::recorder
