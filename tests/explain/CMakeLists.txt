clpersona_add_test_program(planted_bugs SOURCES planted_bugs.c LIBRARIES ${OpenCL_LIBRARY})
target_include_directories(planted_bugs PRIVATE ${PROJECT_SOURCE_DIR})
