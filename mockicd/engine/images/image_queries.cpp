// get_image_width and its relatives.

#include <algorithm>

#include "mockicd/engine/core/emitter.hpp"
#include "mockicd/engine/images/surface.hpp"

namespace clpersona::mockicd::engine {
namespace {

using Property = std::uint64_t (*)(const Image& image);

template <std::size_t axis>
std::uint64_t extent(const Image& image) {
  return image.size[axis];
}

std::uint64_t channel_order(const Image& image) { return image.channel_order; }
std::uint64_t channel_type(const Image& image) { return image.channel_type; }

void query_lanes(const Step& step, Batch& batch) {
  auto* result = batch.lanes<std::uint32_t>(step.result());
  for (Mask rest = batch.active; !rest.empty();) {
    const Mask lanes = lanes_alike<std::uint32_t>(batch, step.operand(1), rest);
    rest = rest - lanes;
    const Image* image = image_operand(step, batch, lanes.lowest());
    const auto answer =
        static_cast<std::uint32_t>(image != nullptr ? step.unpack<Property>()(*image) : 0);
    if (lanes == batch.active) {
      std::fill_n(result, in_whole_chunks(batch.width), answer);
    } else {
      for (const std::uint32_t lane : lanes) result[lane] = answer;
    }
  }
}

template <Property property>
Value query(Emitter& emit, const Call& call) {
  const Value answer =
      emit.step(vectorised<query_lanes>(), {Scalar::u32}, {call.pointer(0)}, Step::pack(property));
  return emit.cast(answer, call.result.scalar);
}

Value get_image_dim(Emitter& emit, const Call& call) {
  std::vector<Value> sizes{query<extent<0>>(emit, call), query<extent<1>>(emit, call)};
  if (call.result.count == 4) {
    sizes.push_back(query<extent<2>>(emit, call));
    sizes.push_back(emit.constant_bits(call.result.scalar, 0));
  }
  return Value::of(sizes);
}

}  // namespace

BuiltinTable image_query_builtins() {
  static constexpr Builtin table[] = {
      {"get_image_array_size", query<extent<2>>},
      {"get_image_channel_data_type", query<channel_type>},
      {"get_image_channel_order", query<channel_order>},
      {"get_image_depth", query<extent<2>>},
      {"get_image_dim", get_image_dim},
      {"get_image_height", query<extent<1>>},
      {"get_image_width", query<extent<0>>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
