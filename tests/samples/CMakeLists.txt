# The programs of each release, compiled against that release's headers and linked to today's
# library. tests/cli/test_samples.py runs them.
find_package(GTest REQUIRED)

function(add_sample_program release name)
  set(target ${release}_${name})
  clpersona_add_test_program(${target} ${ARGN})
  target_include_directories(${target} BEFORE PRIVATE ${release}/include)
  # These sources never change, so a later compiler's warnings could not be mended.
  target_compile_options(${target} PRIVATE -w)
  # The first release's testkit.hpp relies on <string> to include this, as it did before GCC 13.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include cstdint>")
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${release})
  add_dependencies(compiled_tests ${target})
endfunction()

file(GLOB traces CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */trace.jsonl)
foreach(trace IN LISTS traces)
  cmake_path(GET trace PARENT_PATH release)
  file(GLOB tour ${release}/tour/*.cpp)
  add_sample_program(${release} tour SOURCES ${tour} LIBRARIES clpersona::testkit)
  add_sample_program(${release} application SOURCES ${release}/application/application.c
    LIBRARIES ${OpenCL_LIBRARY})
  add_sample_program(${release} c_api SOURCES ${release}/kit/c_api.c LIBRARIES clpersona::testkit)
  add_sample_program(${release} cpp_api SOURCES ${release}/kit/cpp_api.cpp
    LIBRARIES clpersona::testkit GTest::gtest_main)
  add_sample_program(${release} catch2_api SOURCES ${release}/kit/catch2_api.cpp
    LIBRARIES clpersona::testkit clpersona_catch)
endforeach()
