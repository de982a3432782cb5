clpersona_add_module(support compression.cpp executors.cpp format.cpp hash.cpp host.cpp icd.cpp
  interruption.cpp introspection.cpp os.cpp process.cpp scratch.cpp signals.cpp text.cpp worker.cpp)
# Each of these compiles a header-only library in a mode that must not reach other files.
set_source_files_properties(format.cpp hash.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(clpersona_support PUBLIC ${CMAKE_DL_LIBS} Threads::Threads
  ${CLPERSONA_ZSTD_LIBRARY})
target_include_directories(clpersona_support SYSTEM PRIVATE ${CLPERSONA_ZSTD_INCLUDE_DIR})
