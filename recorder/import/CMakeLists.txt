clpersona_add_module(import
  borrowing.cpp
  derived_answers.cpp
  filling.cpp
  import.cpp
  json_report.cpp
  labels.cpp
  pasted_text.cpp
  text_report.cpp
  values.cpp
)
target_link_libraries(clpersona_import PUBLIC clpersona_persona)
