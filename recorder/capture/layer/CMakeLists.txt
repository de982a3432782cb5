add_library(clpersona_layer MODULE
  callbacks.cpp
  capture.cpp
  deferred_callbacks.cpp
  entry.cpp
  kernel_description.cpp
  launches.cpp
  locks.cpp
  pending_launches.cpp
  programs.cpp
  snapshots.cpp
  stand_ins.cpp
  zeroed_memory.cpp
)
clpersona_configure_guest(clpersona_layer layer.map)
target_link_libraries(clpersona_layer PRIVATE clpersona_persona)
