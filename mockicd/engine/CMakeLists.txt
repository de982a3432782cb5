clpersona_add_module(code
  code/encoding.cpp
  code/fused_products.cpp
  code/paired_remainders.cpp
  code/reciprocals.cpp
  code/type.cpp
)
target_link_libraries(clpersona_code PUBLIC clpersona_support)

file(GLOB engine_sources CONFIGURE_DEPENDS *.cpp core/*.cpp builtins/*.cpp images/*.cpp
  groups/*.cpp vendor/*.cpp)
clpersona_add_module(engine ${engine_sources})
target_link_libraries(clpersona_engine PUBLIC clpersona_code)
# A kernel's arithmetic must round exactly where the engine says so, and sets no errno.
target_compile_options(clpersona_engine PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
set_target_properties(clpersona_engine PROPERTIES UNITY_BUILD OFF)
