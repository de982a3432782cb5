clpersona_add_module(recorder
  answer_sweep.cpp
  asking.cpp
  drivers.cpp
  platform_sweep.cpp
  probes/bench.cpp
  probing.cpp
  record.cpp
  sweep.cpp
)
target_link_libraries(clpersona_recorder PUBLIC clpersona_persona)
