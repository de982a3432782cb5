# Applications that the tests in cli/ run on personas.
find_library(CLBlast_LIBRARY clblast REQUIRED)
clpersona_add_test_program(sgemm_answers SOURCES sgemm_answers.cpp
  LIBRARIES ${CLBlast_LIBRARY} ${OpenCL_LIBRARY} ${CMAKE_DL_LIBS})
foreach(source warp_sum.c boost_reduce.cpp)
  cmake_path(GET source STEM name)
  clpersona_add_test_program(${name} SOURCES ${PROJECT_SOURCE_DIR}/examples/recorded/${source}
    LIBRARIES ${OpenCL_LIBRARY})
endforeach()
