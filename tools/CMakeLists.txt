find_package(CLI11 2 REQUIRED)

add_executable(clpersona
  check.cpp
  diff.cpp
  env.cpp
  launch.cpp
  list.cpp
  main.cpp
  outline.cpp
  record.cpp
  run.cpp
  schema.cpp
  show.cpp
  verdict.cpp
)
clpersona_configure_target(clpersona)
# CLI11 takes long to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
target_compile_definitions(clpersona PRIVATE CLPERSONA_VERSION="${PROJECT_VERSION}")
target_link_libraries(clpersona PRIVATE
  clpersona_persona
  clpersona_recorder
  CLI11::CLI11
)
set_target_properties(clpersona PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
install(TARGETS clpersona EXPORT clpersona)
