// Built-in functions, by version and extension. tests/clients/verdicts.py describes the format.

//// mathematics | -cl-std=CL1.1 / -cl-std=CL1.2 -Werror / -cl-std=CL2.0 -Werror / -cl-std=CL3.0 -Werror | builds
KERNEL { float c; int e; f[0] = sincos(f[1], &c) + frexp(f[2], &e) + fract(f[3], f) + native_exp(c);
  vstore4(vload4(0, f), 1, f); vstore_half(f[0], 0, (global half*)x); x[0] = convert_int_sat_rte(f[0]); }
//// atomics of OpenCL C 1.1 | -cl-std=CL1.2 -Werror / -cl-std=CL2.0 | builds
KERNEL { atomic_add(x, 1); atomic_cmpxchg(x, 1, 2); atomic_xchg(f, 1.0f); }
//// atomics of 64 bits | | unknown
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
KERNEL { atom_add((global long*)x, 1L); }
//// atomic without an order | -cl-std=CL2.0 | builds
KERNEL { atomic_fetch_add((global atomic_int*)x, 1); }
//// atomic without an order, where it is optional | -cl-std=CL3.0 | unknown
KERNEL { atomic_fetch_add((global atomic_int*)x, 1); }
//// atomic with an order and a scope | -cl-std=CL2.0 / -cl-std=CL3.0 | builds
KERNEL { local atomic_int a; atomic_init(&a, 0); int e = 0;
  atomic_compare_exchange_strong_explicit(&a, &e, 1, memory_order_relaxed, memory_order_relaxed, memory_scope_work_group); }
//// atomic with every order and scope | -cl-std=CL2.0 | builds
KERNEL { atomic_store_explicit((global atomic_int*)x, 1, memory_order_seq_cst, memory_scope_all_svm_devices);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device); }
//// scope of all devices | -cl-std=CL3.0 | unknown
KERNEL { x[0] = memory_scope_all_devices; }
//// atomic long | -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
KERNEL { atomic_fetch_add_explicit((global atomic_long*)x, 1L, memory_order_relaxed, memory_scope_work_group); }
//// atomic sum of floats | -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
KERNEL { atomic_fetch_add_explicit((global atomic_float*)f, 1.0f, memory_order_relaxed, memory_scope_work_group); }
//// generic address space | -cl-std=CL2.0 | builds
int g(int* p) { return to_global(p) != 0 ? p[0] : get_fence(p); }
KERNEL { float c, *p = &c; x[0] = g(x); f[0] = sincos(f[1], p) + vload2(0, (float*)f).x; }
//// generic address space, where it is optional | -cl-std=CL1.2 / -cl-std=CL3.0 | unknown
KERNEL { float* p = f; f[0] = sincos(f[1], p); }
//// program-scope variable | -cl-std=CL2.0 | builds
global int count = 1;
KERNEL { static global int other; x[0] = ++count + ++other; }
//// work-group functions | -cl-std=CL2.0 | builds
KERNEL { x[0] = work_group_reduce_add(x[1]) + work_group_any(x[2]) + get_global_linear_id();
  work_group_barrier(CLK_LOCAL_MEM_FENCE); }
//// work-group functions, where they are optional | -cl-std=CL1.2 / -cl-std=CL3.0 | unknown
KERNEL { x[0] = work_group_reduce_add(x[1]); }
//// pipe | -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
kernel void k(read_only pipe int p, global int* x) { read_pipe(p, x); x[1] = is_valid_reserve_id(reserve_read_pipe(p, 1)); }
//// enqueue on the device | -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
KERNEL { enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ x[0] = 1; }); }
//// block | -cl-std=CL2.0 | builds
KERNEL { int (^twice)(int) = ^(int a) { return 2 * a; }; x[0] = twice(x[1]); }
//// ctz | -cl-std=CL1.2 / -cl-std=CL2.0 | unknown
KERNEL { x[0] = ctz(x[1]); }
//// images | / -cl-std=CL2.0 | unknown
kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t s) {
  write_imagef(b, get_image_dim(a), read_imagef(a, s, (float2)0) + read_imagef(a, (int2)0)); }
//// image for reading and writing | -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
kernel void k(read_write image2d_t a) { write_imagef(a, (int2)0, read_imagef(a, (int2)1)); }
//// writes to a 3D image | -cl-std=CL1.2 / -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
kernel void k(write_only image3d_t a) { write_imagef(a, (int4)0, (float4)0); }
//// depth image | -cl-std=CL1.2 / -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
kernel void k(read_only image2d_depth_t a, global float* f) { f[0] = read_imagef(a, (int2)0); }
//// mipmaps | -cl-std=CL2.0 | unknown
kernel void k(read_only image2d_t a, sampler_t s, global float4* f) { f[0] = read_imagef(a, s, (float2)0, 1.0f); }
//// channel type of OpenCL C 3.0 | -cl-std=CL3.0 | builds
KERNEL { x[0] = CLK_UNORM_INT_101010_2; }
//// double | / -cl-std=CL1.1 / -cl-std=CL2.0 / -cl-std=CL3.0 | cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
KERNEL { double2 a = f[0]; f[1] = sqrt(a).x * M_PI; }
//// double without a pragma | -cl-std=CL1.1 | unknown
KERNEL { double a = f[0]; f[1] = a; }
//// double literal | -Werror / -Werror -cl-single-precision-constant | unknown
KERNEL { f[0] = f[1] * 0.1; }
//// half | / -cl-std=CL2.0 | unknown
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
KERNEL { half2 a = (half)f[0]; f[1] = sqrt(a).x * 2.0h + HALF_MAX; }
//// half without a pragma | | unknown
KERNEL { half a = f[0]; f[1] = a; }
//// half read without a pragma | | unknown
KERNEL { f[0] = ((global half*)x)[0]; }
//// sub-groups | -cl-std=CL1.2 / -cl-std=CL2.0 / -cl-std=CL3.0 | unknown
KERNEL { x[0] = sub_group_reduce_add(x[1]) + get_sub_group_size(); sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
//// sub-group barrier with a scope | -cl-std=CL2.0 | unknown
KERNEL { sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group); }
//// sub-group shuffle | -cl-std=CL1.2 / -cl-std=CL2.0 | unknown
KERNEL { x[0] = sub_group_shuffle(x[1], 1u) + sub_group_ballot(x[2]).x; }
//// sub-group rotation | -cl-std=CL2.0 | cl_khr_subgroup_rotate
KERNEL { x[0] = sub_group_rotate(x[1], 1); f[0] = sub_group_clustered_rotate(f[1], 1, 4u); }
//// bit operations | -cl-std=CL2.0 | unknown
KERNEL { x[0] = bit_reverse(x[1]); }
//// integer dot product | -cl-std=CL1.2 / -cl-std=CL3.0 | unknown
KERNEL { x[0] = dot((uchar4)1, (uchar4)2) + dot_4x8packed_uu_uint(1u, 2u); }
//// Intel's sub-groups | -Werror | cl_intel_subgroups
__attribute__((intel_reqd_sub_group_size(16)))
KERNEL { x[0] = intel_sub_group_shuffle(x[1], 1u) + intel_sub_group_block_read((global uint*)x); }
//// Intel's sub-groups of char | | cl_intel_subgroups_char
KERNEL { x[0] = intel_sub_group_block_read_uc4((global uchar*)x).x + intel_sub_group_shuffle((char2)1, 1u).y; }
//// Intel's sub-groups of long | | cl_intel_subgroups_long
KERNEL { intel_sub_group_block_write_ul2((global ulong*)x, (ulong2)1); }
//// Intel's blocks in local memory | | cl_intel_subgroup_local_block_io
KERNEL { local uint a[64]; x[0] = intel_sub_group_block_read2(a).x; }
//// Intel's bfloat16 | | unknown
KERNEL { f[0] = intel_convert_as_bfloat162_float2(intel_convert_bfloat162_as_ushort2((float2)1)).x; }
//// AMD's media operations | | unknown
KERNEL { x[0] = amd_bfe((uint)x[1], 1u, 2u) + amd_bitalign(1u, 2u, 3u); }
//// Arm's dot product | | unknown
KERNEL { x[0] = arm_dot((uchar4)1, (uchar4)2); }
//// AMD's built-in functions | | unknown
KERNEL { x[0] = __builtin_amdgcn_readfirstlane(x[1]) + __builtin_amdgcn_ds_bpermute(0, x[2]); __builtin_amdgcn_s_barrier(); }
//// AMD's assembly | | unknown
KERNEL { int a; __asm__("v_mov_b32 %0, %1" : "=v"(a) : "v"(x[1])); x[0] = a; }
//// assembly that is no instruction | | unknown
KERNEL { __asm__ volatile("v_no_such v0"); }
//// PTX | / -Werror | unknown
KERNEL { asm volatile("mov.u32 %0, %%laneid;" : "=r"(x[0])); }
//// PTX with a wrong constraint | | refused
KERNEL { asm volatile("mov.u32 %0, %%laneid;" : "=Z"(x[0])); }
//// NVIDIA's built-in functions | | unknown
KERNEL { x[0] = __nvvm_read_ptx_sreg_laneid(); }
//// C++ | -cl-std=CLC++ / -cl-std=CLC++2021 | unknown
template <class T> T twice(T a) { return 2 * a; }
KERNEL { auto g = [&] { return twice(x[1]); }; x[0] = g(); printf("%d", x[0]); }
//// newer warnings of -Wall | -Wall -Werror | unknown
int g(int a[]);
int g(int a[2]) { return a[1]; }
KERNEL { int a[2] = {1, 2}; x[0] = g(a); if (a[0] || !a[0]) f[0] = 1; }
