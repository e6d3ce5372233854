// What differs between a graphics card and the CPU. No kernel's threads talk to each other but by atomic additions, so
// a plain C++ compiler can run them in a loop, for tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

using u8 = uint8_t;
using u16 = uint16_t;
using i16 = int16_t;
using u32 = uint32_t;
using u64 = uint64_t;

// Values that are loaded or stored by one instruction.
template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Vector {
    T at[N];
};

// Returns the card's error code. Python passes each integer as an `int`.
#define KERNEL(name, ...) extern "C" int name(void* stream, __VA_ARGS__)

#ifdef __CUDACC__

#include <cuda_fp16.h>

#define DEVICE __device__ __forceinline__
#define THREAD [=] __device__

template <class Body> __global__ void run(u32 count, Body body) {
    u32 index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) body(blockIdx.y, index);
}

// Calls `body(part, index)`. The parts run one after another, roughly, so that each has the caches to itself.
template <class Body> int launch(void* stream, u32 parts, u32 count, Body body) {
    run<<<dim3((count + 255) / 256, parts), 256, 0, cudaStream_t(stream)>>>(count, body);
    return cudaGetLastError();
}

DEVICE int popcount(u64 set) { return __popcll(set); }
DEVICE int lowest(u64 set) { return __ffsll(set) - 1; }
DEVICE u64 flip_ranks(u64 set) { return u64(__byte_perm(set, 0, 0x0123)) << 32 | __byte_perm(set >> 32, 0, 0x0123); }
DEVICE u32 odd_bytes(u32 word) { return __byte_perm(word, 0, 0x4341); }
DEVICE float from_half(u16 bits) { return __half2float(__ushort_as_half(bits)); }
DEVICE u16 to_half(float value) { return __half_as_ushort(__float2half_rn(value)); }
DEVICE int fetch_and_increment(int* counter) { return atomicAdd(counter, 1); }

DEVICE u32 add_halves(u32 a, u32 b) {
    asm("add.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE void add_atomically(float* sums, Vector<float, 4> terms) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(sums), {terms.at[0], terms.at[1], terms.at[2], terms.at[3]});
#else
    for (int i = 0; i < 4; i++) atomicAdd(sums + i, terms.at[i]);
#endif
}

#else

#define DEVICE inline
#define THREAD [=]

using std::max;
using std::min;

template <class Body> int launch(void*, u32 parts, u32 count, Body body) {
    for (u32 part = 0; part < parts; part++)
        for (u32 index = 0; index < count; index++) body(part, index);
    return 0;
}

inline int popcount(u64 set) { return __builtin_popcountll(set); }
inline int lowest(u64 set) { return __builtin_ctzll(set); }
inline u64 flip_ranks(u64 set) { return __builtin_bswap64(set); }
inline u32 odd_bytes(u32 word) { return word >> 8 & 0x00FF00FF; }
inline float from_half(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
inline u16 to_half(float value) { return __builtin_bit_cast(u16, _Float16(value)); }
inline int fetch_and_increment(int* counter) { return (*counter)++; }

inline u32 add_halves(u32 a, u32 b) {
    return to_half(from_half(a) + from_half(b)) | u32(to_half(from_half(a >> 16) + from_half(b >> 16))) << 16;
}

inline void add_atomically(float* sums, Vector<float, 4> terms) {
    for (int i = 0; i < 4; i++) sums[i] += terms.at[i];
}

#endif

DEVICE int clip(int value, int low, int high) { return min(max(value, low), high); }
DEVICE float clip(float value, float low, float high) { return fminf(fmaxf(value, low), high); }

// Between 0 and 1, and unlike that of any near number.
DEVICE float hash(u64 number) {
    number *= 0x9E3779B97F4A7C15;
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93;
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93;
    return (float(u32(number >> 41)) + 0.5f) / (1 << 23);
}
