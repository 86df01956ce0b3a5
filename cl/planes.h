// How a launch is told about samples and planes. The host includes this file too.

#ifndef CLFRAME_PLANES_H
#define CLFRAME_PLANES_H

#ifdef __cplusplus
#include <cstdint>
namespace clframe::detail::wire {
using ulong = std::uint64_t;
#endif

enum { MAX_PLANES = 3 };

enum { KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT };

/// How a value is stored in a sample.
typedef struct {
    int kind;
    int bytes;
    int bits;  ///< Significant ones.
    int shift; ///< Padding bits below them.
} Coding;

/// Where a plane lies in its buffer.
typedef struct {
    ulong offset_bytes;
    ulong picture_stride_bytes;
    ulong pitch_bytes;
} PlaneAddress;

typedef struct {
    PlaneAddress planes[MAX_PLANES];
} Addresses;

#ifdef __cplusplus
} // namespace clframe::detail::wire
#endif

#endif
