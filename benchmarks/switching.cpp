// Measures how long the test kit takes to enter and leave a persona that is already loaded.

#include <benchmark/benchmark.h>

#include <clpersona/testkit.hpp>

namespace {

void switch_persona(benchmark::State& state) {
  const clpersona::ScopedPersona outer("machine-three-vendors");
  clpersona::ScopedPersona("nvidia-h100").leave();
  while (state.KeepRunning()) clpersona::ScopedPersona("nvidia-h100").leave();
}

BENCHMARK(switch_persona);

}  // namespace
