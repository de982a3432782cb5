# Applications that the tests in cli/ run on personas.
find_library(CLBlast_LIBRARY clblast REQUIRED)
clpersona_add_test_program(sgemm_answers SOURCES sgemm_answers.cpp
  LIBRARIES ${CLBlast_LIBRARY} ${OpenCL_LIBRARY} ${CMAKE_DL_LIBS})
clpersona_add_test_program(run_kernel SOURCES run_kernel.c LIBRARIES ${OpenCL_LIBRARY})
clpersona_add_test_program(build_all SOURCES build_all.c LIBRARIES ${OpenCL_LIBRARY})
foreach(source warp_sum.c boost_reduce.cpp)
  cmake_path(GET source STEM name)
  clpersona_add_test_program(${name} SOURCES ${PROJECT_SOURCE_DIR}/examples/recorded/${source}
    LIBRARIES ${OpenCL_LIBRARY})
endforeach()
clpersona_add_test_program(hostile_host SOURCES hostile_host.c
  LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
foreach(name callbacks recorded_guest)
  clpersona_add_test_program(${name} SOURCES ${name}.c LIBRARIES Threads::Threads ${OpenCL_LIBRARY})
endforeach()
clpersona_add_test_program(layerless_host SOURCES layerless_host.c LIBRARIES ${CMAKE_DL_LIBS})
clpersona_add_test_program(addresses SOURCES addresses.c LIBRARIES ${OpenCL_LIBRARY})
clpersona_add_test_program(addresses_in_scopes SOURCES addresses.c LIBRARIES clpersona::testkit)
target_compile_definitions(addresses_in_scopes PRIVATE IN_SCOPES)
foreach(name steps assumptions callback_threads extensions)
  clpersona_add_test_program(${name} SOURCES ${name}.c LIBRARIES Threads::Threads ${OpenCL_LIBRARY})
endforeach()
# It is also loaded into programs that have no sanitizer.
add_library(failing_writes MODULE failing_writes.c)
target_compile_options(failing_writes PRIVATE -Wall -Wextra -U_FORTIFY_SOURCE)
target_link_libraries(failing_writes PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_writes PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
