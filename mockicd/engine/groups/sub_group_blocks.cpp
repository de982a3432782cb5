// Intel's block reads and writes. The pointer or the coordinate must be the same in the whole
// sub-group, so that of its first active work-item is used.

#include "mockicd/engine/groups/sub_group.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Moves one component of a lane between its register and memory. The data is a read's result, or
/// a write's last operand.
template <class T>
struct Transfer {
  bool is_write() const { return step.result_count == 0; }
  Slot slot(std::size_t component) const {
    return is_write() ? step.operand(step.operand_count - count + component)
                      : step.result(component);
  }

  void move_bytes(std::uint32_t lane, const Region& region, std::uint64_t address, std::byte* bytes,
                  std::size_t size) const {
    std::byte* host =
        batch.access(step, lane, region, address, size, is_write() ? Access::write : Access::read);
    if (host != nullptr) std::memcpy(is_write() ? host : bytes, is_write() ? bytes : host, size);
  }

  /// Calls `move(lane, sub-group local id, component, the value's bytes)`.
  template <class Move>
  void for_each_value(std::uint32_t start, const Mask& members, const Move& move) const {
    for (std::size_t component = 0; component < count; ++component) {
      for (const std::uint32_t lane : members) {
        T value = is_write() ? batch.get<T>(slot(component), lane) : T{};
        move(lane, lane - start, component, reinterpret_cast<std::byte*>(&value));
        if (!is_write()) batch.set(slot(component), lane, value);
      }
    }
  }

  const Step& step;
  const Batch& batch;
  std::size_t count = step.unpack<std::size_t>();
};

void check_alignment(const Step& step, const Batch& batch, std::uint32_t lane, const Region& region,
                     std::uint64_t address, bool is_write) {
  const std::uint64_t alignment = is_write || region.space == Space::local ? 16 : 4;
  if (!batch.group->settings.is_strict || address % alignment == 0) return;
  batch.report(step, lane, Problem::misaligned_access, region.name, [&] {
    return format("{} a block at offset {} of {}, which is not aligned to {} bytes",
                  is_write ? "writes" : "reads", address - region.address, region.name, alignment);
  });
}

/// (pointer, a write's data)
template <class T>
void transfer_buffer(const Step& step, Batch& batch) {
  const Transfer<T> transfer{step, batch};
  const std::uint64_t stride = max_sub_group_size(*batch.group);
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    const Region& region = batch.region_of(step, 0, members.lowest());
    const auto address = batch.get<std::uint64_t>(step.operand(0), members.lowest());
    check_alignment(step, batch, members.lowest(), region, address, transfer.is_write());
    transfer.for_each_value(
        start, members,
        [&](std::uint32_t lane, std::uint32_t id, std::size_t component, std::byte* bytes) {
          transfer.move_bytes(lane, region, address + (id + component * stride) * sizeof(T), bytes,
                              sizeof(T));
        });
  });
}

/// Beyond either end of a row, its first or last four bytes repeat.
std::int64_t clamped_column(std::int64_t column, std::int64_t row_size) {
  if (column >= 0 && column < row_size) return column;
  const std::int64_t word = column < 0 ? 0 : (row_size - 1) & ~std::int64_t{3};
  return std::min(word + (column & 3), row_size - 1);
}

/// (image, x in bytes, y, a write's data). A write outside the image is ignored.
template <class T>
void transfer_image(const Step& step, Batch& batch) {
  const Transfer<T> transfer{step, batch};
  constexpr auto size = static_cast<std::int64_t>(sizeof(T));
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    const Region& region = batch.region_of(step, 0, members.lowest());
    if (region.image == nullptr)
      throw Unmodelled{"block-access", "a block access to what is not an image"};
    const Image& image = *region.image;
    const auto row_size = static_cast<std::int64_t>(image.size[0] * image.element_size);
    const auto last_row = static_cast<std::int64_t>(image.size[1]) - 1;
    const std::int64_t left = batch.get<std::int32_t>(step.operand(2), members.lowest());
    const std::int64_t top = batch.get<std::int32_t>(step.operand(3), members.lowest());
    transfer.for_each_value(
        start, members,
        [&](std::uint32_t lane, std::uint32_t id, std::size_t component, std::byte* bytes) {
          const std::int64_t x = left + id * size;
          const std::int64_t y = top + static_cast<std::int64_t>(component);
          const std::int64_t row = std::max<std::int64_t>(std::min(y, last_row), 0);
          const std::int64_t piece = x >= 0 && x + size <= row_size ? size : 1;
          for (std::int64_t done = 0; done < size; done += piece) {
            const std::int64_t column = clamped_column(x + done, row_size);
            if (transfer.is_write() && (row != y || column != x + done)) continue;
            transfer.move_bytes(lane, region, region.address + row * image.row_pitch + column,
                                bytes + done, piece);
          }
        });
  });
}

template <bool is_write>
Value block_access(Emitter& emit, const Call& call) {
  const bool is_image = call.size() == (is_write ? 3 : 2);
  require(is_image || call.size() == (is_write ? 2 : 1));
  std::vector<Value> operands{call.pointer(0)};
  if (is_image) {
    require(call[1].count() == 2);
    operands.push_back(call[1].as(Scalar::i32));
  }
  if (is_write) operands.push_back(call[operands.size()]);
  const Type data = is_write ? operands.back().type : call.result;
  require(!data.is_pointer());
  emit.gather_sub_group();
  return with_bits(data.scalar, [&]<class T>(T) {
    return emit.step(is_image ? transfer_image<T> : transfer_buffer<T>, is_write ? Type{} : data,
                     operands, Step::pack(std::size_t{data.count}));
  });
}

}  // namespace

BuiltinTable sub_group_block_builtins() {
  static constexpr Builtin table[] = {
      {"intel_sub_group_block_read", block_access<false>},
      {"intel_sub_group_block_read2", block_access<false>},
      {"intel_sub_group_block_read4", block_access<false>},
      {"intel_sub_group_block_read8", block_access<false>},
      {"intel_sub_group_block_read_*", block_access<false>},
      {"intel_sub_group_block_write", block_access<true>},
      {"intel_sub_group_block_write2", block_access<true>},
      {"intel_sub_group_block_write4", block_access<true>},
      {"intel_sub_group_block_write8", block_access<true>},
      {"intel_sub_group_block_write_*", block_access<true>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
