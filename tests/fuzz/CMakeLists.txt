# One program for all of libFuzzer's targets. scripts/fuzz runs it.
if(NOT CLPERSONA_SANITIZE MATCHES fuzzer)
  # It is still compiled, so that it stays up to date and the linters see it.
  add_library(fuzz OBJECT calls.cpp lowered_code.cpp targets.cpp)
  clpersona_configure_target(fuzz)
  target_compile_options(fuzz PRIVATE -O0)
  target_link_libraries(fuzz PRIVATE clpersona_persona clpersona::testkit)
  return()
endif()

add_executable(fuzz calls.cpp lowered_code.cpp targets.cpp)
clpersona_configure_target(fuzz)
target_link_libraries(fuzz PRIVATE clpersona_compiler clpersona_engine clpersona_import
  clpersona::testkit)
# With libFuzzer, clang links libstdc++ before a shared ASan runtime, which then refuses to start.
target_link_options(fuzz PRIVATE -fsanitize=fuzzer -static-libsan)
add_dependencies(compiled_tests fuzz)
