#include "mockicd/core/memory/host_copy_watch.hpp"

#include <bit>
#include <exception>
#include <functional>
#include <utility>

#include "mockicd/core/guesses.hpp"
#include "mockicd/core/hooks.hpp"

namespace clpersona::mockicd {
namespace {

std::size_t hash_of_copy(std::span<const std::byte> copy) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(copy.data()), copy.size()});
}

}  // namespace

void note_host_has_waited() {
  if (auto* all = Runtime::get().existing_part<HostCopyWatches>()) all->note_wait();
}

void note_call_has_failed() {
  if (auto* all = Runtime::get().existing_part<HostCopyWatches>()) all->note_failure();
}

HostCopyWatch::HostCopyWatch(Guess guess) : guess_(std::move(guess)) {}

HostCopyWatch::~HostCopyWatch() {
  if (state_ == State::fresh) return;
  Runtime::get().part<HostCopyWatches>().in(state_).erase(this);
  finish();
}

void HostCopyWatch::note_write(const char* function, std::string_view kernel) {
  hashes_.clear();
  is_consumed_ = false;
  if (state_ != State::fresh) return;
  function_ = function;
  kernel_ = kernel;
  set_state(State::written);
}

void HostCopyWatch::note_fetch() {
  hashes_.clear();  // an unmap may follow
  set_state(State::fresh);
}

/// To hash a large copy can take far longer than the launch, so that is done ever more rarely.
bool HostCopyWatch::Habit::is_checked(std::span<const std::byte> copy) const {
  constexpr std::size_t max_always_checked_bytes = std::size_t{256} << 10;
  return copy.size() <= max_always_checked_bytes || std::has_single_bit(launches);
}

void HostCopyWatch::before_launch(std::span<const std::byte> copy, std::string_view kernel,
                                  std::size_t operand) {
  Habit& habit = habits_[{std::string(kernel), operand}];
  ++habit.launches;
  if (habit.is_checked(copy) && !hashes_.contains({copy.data(), copy.size()}))
    hashes_[{copy.data(), copy.size()}] = hash_of_copy(copy);
}

void HostCopyWatch::after_launch(std::span<const std::byte> copy, std::string_view kernel,
                                 std::size_t operand, const char* function) {
  Habit& habit = habits_[{std::string(kernel), operand}];
  if (!habit.is_checked(copy)) {
    if (habit.writes) note_write(function, kernel);
    return;
  }
  const std::size_t hash = hash_of_copy(copy);
  const auto before = hashes_.find({copy.data(), copy.size()});
  habit.writes = before == hashes_.end() || before->second != hash;
  if (habit.writes) note_write(function, kernel);
  hashes_[{copy.data(), copy.size()}] = hash;
}

void HostCopyWatch::set_state(State state) {
  if (state == state_) return;
  auto& all = Runtime::get().part<HostCopyWatches>();
  if (state != State::fresh) all.in(state).insert(this);
  if (state_ != State::fresh) all.in(state_).erase(this);
  const bool was_suspect = std::exchange(state_, state) == State::suspect;
  if (was_suspect || state == State::suspect)
    count_suspicion(function_, finding(), was_suspect ? -1 : 1);
}

void HostCopyWatch::finish() {
  if (std::exchange(state_, State::fresh) != State::suspect || is_consumed_) return;
  try {
    report_finding(function_, finding());
  } catch (const std::exception&) {
    return;  // there is no memory left, and the suspicion stays in the journal
  }
}

Rejection HostCopyWatch::finding() const {
  return {.cause = guess_.fact,
          .message = format("{}the host's memory of a CL_MEM_USE_HOST_PTR object is stale, since "
                            "it was not mapped or read after this command; {}",
                            kernel_.empty() ? "" : format("kernel {}: ", kernel_),
                            guess_advice(guess_, "the real device works on the host's memory")),
          .kind = FindingKind::inferred,
          .subject = kernel_,
          .setting = guess_.setting};
}

void HostCopyWatches::move(HostCopyWatch::State from, HostCopyWatch::State to) {
  while (!in(from).empty()) (*in(from).begin())->set_state(to);
}

/// They are for the parent to report.
void HostCopyWatches::after_fork_in_child() {
  written_.merge(suspect_);
  for (HostCopyWatch* watch : std::exchange(written_, {}))
    watch->state_ = HostCopyWatch::State::fresh;
}

void HostCopyWatches::at_exit() {
  for (HostCopyWatch* watch : std::exchange(suspect_, {})) watch->finish();
}

}  // namespace clpersona::mockicd
