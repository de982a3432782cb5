find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# Used as headers only, so that nothing that we install needs their libraries.
find_path(OpenCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
find_path(CLPERSONA_FMT_INCLUDE_DIR fmt/format.h REQUIRED)
find_path(CLPERSONA_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# Static where possible, for the same reason.
find_path(CLPERSONA_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(CLPERSONA_ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)

add_library(clpersona_opencl_headers INTERFACE)
target_include_directories(clpersona_opencl_headers SYSTEM INTERFACE ${OpenCL_INCLUDE_DIR})
target_compile_definitions(clpersona_opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=300)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2 3_0)
  target_compile_definitions(clpersona_opencl_headers INTERFACE
    CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
