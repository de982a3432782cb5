#include "recorder/sweep/answer_sweep.hpp"

#include <algorithm>

namespace clpersona::recorder {
namespace {

using persona::Answer;
using persona::Answers;
using persona::BufferHabits;
using persona::Loss;

class AnswerSweep {
 public:
  AnswerSweep(Steps& steps, const InfoFunction& function, persona::Scope scope,
              const Handles& handles)
      : steps_(steps), function_(function), scope_(scope), handles_(handles) {}

  Answers run() {
    Glimpse unknown;
    answers_.others.loss = steps_.attempt([&] {
      answers_.others = ask(function_, scope_, persona::last_query_id, handles_);
      unknown = glimpse(function_, persona::last_query_id);
    });
    for (const persona::Query& query : persona::queries_of(scope_)) {
      keep_if_lost(query.id, steps_.attempt([&] { examine(query.id); }));
    }
    // A driver that dies of one unknown id would die of them all.
    if (answers_.others.loss == Loss::none) sweep_unnamed(unknown);
    learn_buffer_habits();
    if (scope_ == persona::Scope::device) clear_invalid_luid();
    return std::move(answers_);
  }

 private:
  void examine(cl_uint id) {
    Answer answer = ask(function_, scope_, id, handles_);
    if (answer != answers_.others) answers_.listed[id] = std::move(answer);
  }

  void keep_if_lost(cl_uint id, Loss loss) {
    if (loss != Loss::none) answers_.listed[id] = {.error = CL_INVALID_VALUE, .loss = loss};
  }

  void sweep_unnamed(const Glimpse& unknown) {
    const std::span<const persona::Query> named = persona::queries_of(scope_);
    auto next_named = named.begin();
    for (cl_uint id = 0; id < persona::last_query_id; ++id) {
      if (next_named != named.end() && next_named->id == id) {
        ++next_named;
        continue;
      }
      keep_if_lost(id, steps_.attempt([&] {
        if (glimpse(function_, id) != unknown) examine(id);
      }));
    }
  }

  /// The most common habits become the owner's; an answer keeps its own where they differ.
  void learn_buffer_habits() {
    std::vector<BufferHabits> seen;
    BufferHabits& usual = answers_.buffers;
    for (auto& entry : answers_.listed) {
      Answer& answer = entry.second;
      if (!answer.ok()) continue;
      steps_.attempt([&] { answer.buffers = ask_with_odd_buffers(function_, entry.first, usual); });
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

  /// Drivers copy whatever lies on their stack, which may be the same at every call.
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

  Steps& steps_;
  const InfoFunction& function_;
  persona::Scope scope_;
  const Handles& handles_;
  Answers answers_;
};

}  // namespace

Answers sweep_answers(Steps& steps, const InfoFunction& function, persona::Scope scope,
                      const Handles& handles) {
  return AnswerSweep(steps, function, scope, handles).run();
}

}  // namespace clpersona::recorder
