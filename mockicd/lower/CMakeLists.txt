file(GLOB lowering_sources CONFIGURE_DEPENDS code/*.cpp)
clpersona_add_module(lowering ${lowering_sources})
target_link_libraries(clpersona_lowering PUBLIC clpersona_code)

add_executable(clpersona_lower
  helper/llvm_loader.cpp
  helper/main.cpp
)
clpersona_configure_target(clpersona_lower)
# LLVM must get the C++ library that it was built with, which may be newer than ours.
clpersona_link_self_contained(clpersona_lower -static-libgcc)
target_link_libraries(clpersona_lower PRIVATE clpersona_lowering clpersona_compiler)
set_target_properties(clpersona_lower PROPERTIES OUTPUT_NAME clpersona-lower
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLPERSONA_PRIVATE_LIBDIR})
install(TARGETS clpersona_lower DESTINATION ${CLPERSONA_PRIVATE_LIBDIR})
