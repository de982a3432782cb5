#pragma once

// Turns a function of scalars into the handler of a step.

#include "mockicd/engine/core/batch.hpp"
#include "mockicd/engine/core/vectorised.hpp"

namespace clpersona::mockicd::engine {

template <class Function, class Result, class... Parameters>
struct LaneFunctionOf {
  using Pointer = Result (*)(Parameters...);
  static constexpr Scalar result = scalar_of<Result>;
  static constexpr std::array<Scalar, sizeof...(Parameters)> parameters{scalar_of<Parameters>...};

  static void on_all(const Step& step, Batch& batch) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      loop(step.unpack<Function>(), batch.window_size, batch.window<Result>(step.slots[0]),
           batch.window<Parameters>(step.slots[1 + index])...);
    }
    (std::index_sequence_for<Parameters...>());
  }

  static void on_active(const Step& step, Batch& batch) {
    const auto function = step.unpack<Function>();
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      for (const std::uint32_t lane : batch.active) {
        batch.set<Result>(step.slots[0], lane,
                          function(batch.get<Parameters>(step.slots[1 + index], lane)...));
      }
    }
    (std::index_sequence_for<Parameters...>());
  }

 private:
  static void loop(const Function function, std::size_t width, Word<Result>* __restrict output,
                   const Word<Parameters>* __restrict... inputs) {
    for (std::size_t start = 0; start < width; start += chunk_lanes) {
#pragma GCC unroll 2
      for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
        output[start + lane] = to_word(function(from_word<Parameters>(inputs[start + lane])...));
      }
    }
  }
};

template <class Function, class Signature = decltype(&Function::operator())>
struct LaneFunction;

template <class Function, class Result, class... Parameters>
struct LaneFunction<Function, Result (Function::*)(Parameters...) const>
    : LaneFunctionOf<Function, Result, Parameters...> {};

template <class Result, class... Parameters>
struct LaneFunction<Result (*)(Parameters...), void>
    : LaneFunctionOf<Result (*)(Parameters...), Result, Parameters...> {};

}  // namespace clpersona::mockicd::engine
