find_package(benchmark REQUIRED)
find_library(OpenCL_LIBRARY OpenCL REQUIRED)

function(clpersona_add_benchmark name)
  add_executable(${name} ${name}.cpp)
  clpersona_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

clpersona_add_benchmark(api_calls benchmark::benchmark_main ${OpenCL_LIBRARY})
clpersona_add_benchmark(long_kernels ${OpenCL_LIBRARY})
clpersona_add_benchmark(start_up ${OpenCL_LIBRARY})
clpersona_add_benchmark(switching benchmark::benchmark_main clpersona::testkit)
