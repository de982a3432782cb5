// Every access is stamped with a clock that advances at each synchronisation. An earlier access is
// ordered before a work-item's if a barrier or an atomic operation has since passed on a later
// time. That can order more than the memory model does, which hides a race but never invents one.

#include "mockicd/engine/core/race_detector.hpp"

#include "mockicd/engine/core/shadow_memory.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

using Time = std::uint64_t;

/// The accesses before these times are ordered, in each kind of memory.
struct FenceTimes {
  void advance(std::uint32_t flags, Time now) {
    if ((flags & local_fence) != 0) local = now;
    if ((flags & (global_fence | image_fence)) != 0) global = now;
  }
  Time of(Space space) const { return space == Space::local ? local : global; }

  Time local = 0;
  Time global = 0;
};

struct GroupHistory {
  ShadowMemory local_memory;
  FenceTimes fences;  ///< which the next barrier passes on, whatever its own flags are
  FenceTimes barrier;
  std::vector<FenceTimes> sub_group_barriers;
  Time fenced = 0;
  Time released_locally = 0;
  Time acquired_from_group = 0;
  Time acquired_from_launch = 0;
};

/// What each group has published through global memory. Groups far apart share an entry.
class Releases {
 public:
  void add(std::uint64_t group, Time time) {
    if (time == 0) return;
    by_group_.resize(max_entries);
    by_group_[group % max_entries] = std::max(of(group), time);
    latest_ = std::max(latest_, time);
  }
  Time of(std::uint64_t group) const {
    return by_group_.empty() ? 0 : by_group_[group % max_entries];
  }
  Time latest() const { return latest_; }

 private:
  static constexpr std::size_t max_entries = 1 << 12;

  std::vector<Time> by_group_;
  Time latest_ = 0;
};

/// An access that is being checked.
struct Accessor {
  bool follows(const PastAccess& past) const {
    if (past.time < history.acquired_from_launch && past.time < releases.of(past.group))
      return true;
    if (past.group != access.group) return false;
    if (past.item == access.item || past.time < history.barrier.of(space) ||
        past.time < history.acquired_from_group) {
      return true;
    }
    const std::uint32_t sub_group = access.item / sub_group_size;
    return sub_group < history.sub_group_barriers.size() &&
           past.item / sub_group_size == sub_group &&
           past.time < history.sub_group_barriers[sub_group].of(space);
  }

  bool races_with(const PastAccess& past) const {
    // By the kind of each access, in the order of Access.
    constexpr bool conflicts[4][4] = {{false, true, false, true},
                                      {true, true, true, true},
                                      {false, true, false, false},
                                      {true, true, false, false}};
    return past.exists() && conflicts[past.kind_bits][access.kind_bits] &&
           (past.is_unanimous == 0 || access.kind() == Access::write) && !follows(past);
  }

  /// Returns an access that this one races with, if there is one.
  PastAccess record_in(ShadowCell& cell) const {
    PastAccess other;
    for (const PastAccess* past : {&cell.shared[1], &cell.shared[0], &cell.write}) {
      if (races_with(*past)) other = *past;
    }
    if (access.kind() == Access::write) {
      const bool is_repeated = races_with(cell.write);
      // This write may change nothing and go untold, so the next one must still meet these reads.
      for (PastAccess& past : cell.shared) {
        if (!races_with(past)) past = {};
      }
      cell.write = access;
      cell.write.is_unanimous = is_repeated ? 1 : 0;  // If the values differ, that is told anyway.
    } else {
      cell.shared[cell.shared[0].exists() && !follows(cell.shared[0]) ? 1 : 0] = access;
    }
    return other;
  }

  const GroupHistory& history;
  const Releases& releases;
  std::uint32_t sub_group_size;
  Space space;
  PastAccess access;
};

struct Race {
  Batch batch;
  const Step* step;
  std::uint32_t lane;
  Region region;
  std::uint64_t offset;
  Access kind;
  PastAccess other;
};

/// A write that races unless it leaves these bytes as they are.
struct SuspectWrite {
  Race race;
  std::uint64_t size;
  std::array<std::byte, 4> before;
};

std::string work_item_name(const Launch& launch, const PastAccess& access) {
  std::uint64_t group = access.group;
  std::uint64_t item = access.item;
  std::string name;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(launch.dimensions, 3); ++axis) {
    const std::uint64_t local = launch.local_size[axis];
    const std::uint64_t groups = (launch.global_size[axis] - 1) / local + 1;
    const std::uint64_t start = group % groups * local;
    const std::uint64_t size = std::min(local, launch.global_size[axis] - start);
    name += (axis == 0 ? "" : ", ") + std::to_string(launch.offset[axis] + start + item % size);
    group /= groups;
    item /= size;
  }
  return launch.dimensions > 1 ? "(" + name + ")" : name;
}

void report(const Race& race) {
  constexpr const char* verbs[] = {"reads", "writes", "atomically reads", "atomically writes"};
  constexpr const char* nouns[] = {"a read", "a write", "an atomic read", "an atomic write"};
  race.batch.report(*race.step, race.lane, Problem::race, race.region.name, [&] {
    const WorkGroup& group = *race.batch.group;
    const std::uint64_t line = race.other.line;
    return format("{} offset {} of {} in a data race with {} by work-item {}{}{}",
                  verbs[static_cast<std::size_t>(race.kind)], race.offset, race.region.name,
                  nouns[race.other.kind_bits], work_item_name(group.launch, race.other),
                  race.other.group == group.linear_id ? "" : " of another work-group",
                  line == 0 ? "" : format(" at line {}", line));
  });
}

}  // namespace

struct RaceDetector::State {
  GroupHistory& history_of(const WorkGroup& group) {
    if (&group != current_group) {
      current_group = &group;
      current_history = &groups[&group];
    }
    return *current_history;
  }

  /// An access is noted before it is made, so what it wrote can only be seen later.
  void judge_suspect_writes() {
    for (const auto& [race, size, before] : suspect_writes) {
      if (std::memcmp(race.region.host + race.offset, before.data(), size) != 0) {
        report(race);
        break;
      }
    }
    suspect_writes.clear();
  }

  Time now = 1;
  Releases releases;
  ShadowMemory global_memory;
  std::unordered_map<const WorkGroup*, GroupHistory> groups;
  const WorkGroup* current_group = nullptr;
  GroupHistory* current_history = nullptr;
  std::vector<SuspectWrite> suspect_writes;  ///< the parts of one access
};

RaceDetector::RaceDetector() : state_(std::make_unique<State>()) {}
RaceDetector::~RaceDetector() = default;

void RaceDetector::start_group(const WorkGroup& group) { state_->history_of(group) = {}; }

void RaceDetector::finish_group(const WorkGroup& group) {
  state_->judge_suspect_writes();
  state_->history_of(group).local_memory.clear();
}

void RaceDetector::note_access(const Batch& batch, const Step& step, std::uint32_t lane,
                               const Region& region, std::uint64_t offset, std::uint64_t size,
                               Access kind) {
  constexpr std::size_t max_suspect_writes = 256;
  std::vector<SuspectWrite>& suspects = state_->suspect_writes;
  if (!suspects.empty()) {
    // A copy notes its source between noting its destination and writing it.
    const Race& last = suspects.front().race;
    if (kind == Access::write || last.step != &step || last.lane != lane) {
      state_->judge_suspect_writes();
    }
  }
  if (!region.is_writable) return;

  const WorkGroup& group = *batch.group;
  GroupHistory& history = state_->history_of(group);
  Accessor accessor{history, state_->releases, group.sub_group_size, region.space, {}};
  accessor.access.group = static_cast<std::uint32_t>(group.linear_id);
  accessor.access.item = batch.first_item + lane;
  accessor.access.time = state_->now;
  accessor.access.line = step.location.line;
  accessor.access.kind_bits = static_cast<std::uint64_t>(kind);

  const bool is_local = region.space == Space::local;
  bool is_any_written = false;
  (is_local ? history.local_memory : state_->global_memory)
      .for_each_cell(
          region.host + offset, size,
          [&](ShadowCell& cell, std::uint64_t distance, std::uint64_t cell_size) {
            is_any_written = is_any_written || cell.write.exists() || cell.shared[0].exists();
            const PastAccess other = accessor.record_in(cell);
            if (!other.exists()) return;
            const Race race{batch, &step, lane, region, offset + distance, kind, other};
            if (kind != Access::write) {
              report(race);
            } else if (suspects.size() < max_suspect_writes) {
              suspects.push_back({race, cell_size, {}});
              std::memcpy(suspects.back().before.data(), region.host + race.offset, cell_size);
            }
          });

  // An access that is partly written may be of a struct with padding, or of a 3-component vector.
  if (is_local && size != 0 && !is_any_written &&
      (kind == Access::read || kind == Access::atomic_read)) {
    batch.report(step, lane, Problem::unwritten_memory, region.name, [&] {
      return format("reads {} bytes at offset {} of {}, which its work-group has not written", size,
                    offset, region.name);
    });
  }
}

void RaceDetector::note_barrier(const WorkGroup& group, std::uint32_t flags) {
  note_fence(group, flags);
  GroupHistory& history = state_->history_of(group);
  history.barrier = history.fences;
}

void RaceDetector::note_sub_group_barrier(const Batch& batch, std::uint32_t flags) {
  const WorkGroup& group = *batch.group;
  note_fence(group, flags);
  GroupHistory& history = state_->history_of(group);
  history.sub_group_barriers.resize(group.item_count / group.sub_group_size + 1);
  for (const std::uint32_t lane : batch.active) {
    history.sub_group_barriers[(batch.first_item + lane) / group.sub_group_size] = history.fences;
  }
}

void RaceDetector::note_fence(const WorkGroup& group, std::uint32_t flags) {
  GroupHistory& history = state_->history_of(group);
  history.fenced = ++state_->now;
  history.fences.advance(flags, state_->now);
}

void RaceDetector::note_atomic(const WorkGroup& group, Space space, bool reads, bool writes) {
  GroupHistory& history = state_->history_of(group);
  if (space == Space::local) {
    if (reads) history.acquired_from_group = history.released_locally;
    if (writes) history.released_locally = history.fenced;
  } else {
    if (reads) history.acquired_from_launch = state_->releases.latest();
    if (writes) state_->releases.add(group.linear_id, history.fenced);
  }
}

}  // namespace clpersona::mockicd::engine
