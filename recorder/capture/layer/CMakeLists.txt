add_library(clpersona_layer MODULE
  capture.cpp
  entry.cpp
  kernel_description.cpp
  launches.cpp
  programs.cpp
  snapshots.cpp
  zeroed_memory.cpp
)
clpersona_configure_guest(clpersona_layer layer.map)
target_link_libraries(clpersona_layer PRIVATE clpersona_persona)
