clpersona_add_module(persona
  answer_reader.cpp
  answer_writer.cpp
  answers.cpp
  capabilities.cpp
  catalogue.cpp
  checks.cpp
  compiler_facts.cpp
  conduct.cpp
  filter.cpp
  filter_terms.cpp
  functions.cpp
  json_node.cpp
  json_text.cpp
  minimums.cpp
  profile_reader.cpp
  profile_writer.cpp
  queries.cpp
  selection.cpp
  stand_ins.cpp
  summary.cpp
  symbols.cpp
)
target_link_libraries(clpersona_persona PUBLIC clpersona_support nlohmann_json::nlohmann_json)
target_compile_definitions(clpersona_persona PUBLIC
  CLPERSONA_PROFILES_DIR="${CLPERSONA_PROFILES_DIR}"
  CLPERSONA_ICD_PATH="${CLPERSONA_PRIVATE_LIBDIR}/libclpersona_icd.so")
