#include "mockicd/engine/groups/atomic_step.hpp"

#include <atomic>

#include "mockicd/engine/core/race_detector.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

using Kind = Atomic::Kind;

/// The lanes of one step that follow each other and have the same address. They take effect
/// together, so a counter costs the host one atomic operation for all of them.
template <class T>
class Run {
 public:
  Run(const Step& step, const Batch& batch) : step_(step), batch_(batch) {}

  /// A null `host` stands for memory that may not be accessed.
  void add(std::uint32_t lane, std::byte* host, Space space) {
    if (host != host_) finish();
    host_ = host;
    is_shared_ = space != Space::local;
    lanes_[count_++] = static_cast<std::uint8_t>(lane);
  }

  void finish() {
    if (host_ == nullptr) {
      for (std::size_t index = 0; index < count_; ++index) {
        batch_.set(step_.result(), lanes_[index], T{});
      }
    } else if (is_shared_ && reinterpret_cast<std::uintptr_t>(host_) % sizeof(T) == 0) {
      update_atomically();
    } else if (is_shared_) {
      static std::atomic_flag is_taken;
      while (is_taken.test_and_set()) continue;
      update_plainly();
      is_taken.clear();
    } else {
      update_plainly();
    }
    count_ = 0;
  }

  bool changed_memory() const { return changed_memory_; }

 private:
  /// Gives each lane its result, and returns what the memory then holds.
  T apply(T held) const {
    for (std::size_t index = 0; index < count_; ++index) {
      const std::uint32_t lane = lanes_[index];
      batch_.set(step_.result(), lane, held);
      if (atomic_.kind == Kind::load) continue;
      const T value = batch_.get<T>(step_.operand(2), lane);
      if (atomic_.kind == Kind::combine) {
        held = static_cast<T>(atomic_.combine(held, value));
      } else if (atomic_.kind != Kind::compare_exchange ||
                 held == batch_.get<T>(step_.operand(3), lane)) {
        held = value;
      }
    }
    return held;
  }

  void update_atomically() {
    const std::atomic_ref<T> memory(*reinterpret_cast<T*>(host_));
    T before = memory.load();
    T after = apply(before);
    while (atomic_.kind != Kind::load && !memory.compare_exchange_weak(before, after)) {
      after = apply(before);
    }
    changed_memory_ = changed_memory_ || after != before;
  }

  void update_plainly() {
    T before;
    std::memcpy(&before, host_, sizeof before);
    const T after = apply(before);
    if (after == before) return;
    std::memcpy(host_, &after, sizeof after);
    changed_memory_ = true;
  }

  const Step& step_;
  const Batch& batch_;
  const Atomic atomic_ = step_.unpack<Atomic>();
  std::byte* host_ = nullptr;
  bool is_shared_ = false;  ///< between the host's threads
  bool changed_memory_ = false;
  std::size_t count_ = 0;
  std::array<std::uint8_t, max_lanes> lanes_;
};

/// Like Batch::access, and tells the race detector how the operation synchronises.
std::byte* access_strictly(const Step& step, const Batch& batch, std::uint32_t lane,
                           const Region& region, std::uint64_t address, std::uint64_t size) {
  const auto atomic = step.unpack<Atomic>();
  const bool writes = atomic.kind != Kind::load;
  if (!region.contains(address, size) || !region.is_writable) {
    return batch.access(step, lane, region, address, size,
                        writes ? Access::atomic_write : Access::atomic_read);
  }
  std::byte* host = nullptr;
  // An exchange is also used to give memory its first value.
  if (atomic.kind != Kind::store && atomic.kind != Kind::exchange) {
    host = batch.access(step, lane, region, address, size, Access::atomic_read);
  }
  // A loop around a compare-exchange starts with a plain read, and allows for its being stale.
  if (writes && atomic.kind != Kind::compare_exchange) {
    host = batch.access(step, lane, region, address, size, Access::atomic_write);
  }
  RaceDetector& races = *batch.group->races;
  if (atomic.releases) {
    races.note_fence(*batch.group, region.space == Space::local ? local_fence : global_fence);
  }
  races.note_atomic(*batch.group, region.space, atomic.kind != Kind::store, writes);
  return host;
}

template <class T>
void run_atomic(const Step& step, Batch& batch) {
  const Access kind =
      step.unpack<Atomic>().kind == Kind::load ? Access::atomic_read : Access::atomic_write;
  Run<T> run(step, batch);
  std::uint64_t address = 0;
  for (const std::uint32_t lane : batch.active) {
    const Region& region = batch.region_of(step, 0, lane);
    address = batch.get<std::uint64_t>(step.operand(0), lane);
    std::byte* host = batch.group->races != nullptr
                          ? access_strictly(step, batch, lane, region, address, sizeof(T))
                          : batch.access(step, lane, region, address, sizeof(T), kind);
    if (host != nullptr && address % sizeof(T) != 0) {
      batch.report(step, lane, Problem::misaligned_access, region.name, [&] {
        return format("makes a misaligned atomic access to {} bytes at offset {} of {}", sizeof(T),
                      address - region.address, region.name);
      });
    }
    run.add(lane, host, region.space);
  }
  run.finish();
  batch.note_poll(address, run.changed_memory());
}

}  // namespace

Value emit_atomic(Emitter& emit, const Atomic& atomic, Scalar scalar, std::vector<Value> operands) {
  require(operands.front().type.is_pointer());
  for (std::size_t index = 1; index < operands.size(); ++index) {
    require(operands[index].count() == 1 && size_of(operands[index].scalar()) == size_of(scalar));
    operands[index] = operands[index].as(scalar);
  }
  return with_bits(scalar, [&]<class T>(T) {
    return emit.step(run_atomic<T>, {scalar}, operands, Step::pack(atomic));
  });
}

}  // namespace clpersona::mockicd::engine
