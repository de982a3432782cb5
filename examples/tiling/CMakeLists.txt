# A separate project, as a user of clpersona would write it. If CLPERSONA_GIT_URL is set, it fetches
# and builds clpersona too. Otherwise clpersona must be installed.
cmake_minimum_required(VERSION 3.22)
project(tiling CXX)
set(CMAKE_CXX_STANDARD 17)
enable_testing()

if(CLPERSONA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clpersona GIT_REPOSITORY ${CLPERSONA_GIT_URL} GIT_TAG ${CLPERSONA_GIT_TAG})
  FetchContent_MakeAvailable(clpersona)
else()
  find_package(clpersona REQUIRED)
endif()
find_package(OpenCL REQUIRED)
find_package(Catch2 REQUIRED)

# The library links no OpenCL, so that each program can choose the loader or the test kit.
add_library(tiling STATIC tiling.cpp)
target_include_directories(tiling PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(tiling PUBLIC CL_TARGET_OPENCL_VERSION=120)

add_executable(tiling_demo demo.cpp)
target_link_libraries(tiling_demo PRIVATE tiling OpenCL::OpenCL)
clpersona_add_test(NAME demo COMMAND tiling_demo PERSONAS nvidia-h* amd-rx7900xtx intel-iris-xe
  OPTIONS --deny rejected,tolerated,leaks)

add_executable(tiling_test tiling_test.cpp)
target_link_libraries(tiling_test PRIVATE tiling clpersona::testkit Catch2::Catch2WithMain)
add_test(NAME unit COMMAND tiling_test)
