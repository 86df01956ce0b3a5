// What every kernel file starts with.

#ifndef CLFRAME_PRELUDE_H
#define CLFRAME_PRELUDE_H

// A fused multiply-add rounds differently, so it happens only where the source says fma().
#pragma OPENCL FP_CONTRACT OFF

// Tuned kernels pass constants through helpers, and rely on their folding away.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#endif
