// Intel's CPU runtime compiles for no particular machine first, so it lacks clang's x86 built-ins.
// It does reach the instructions by their names in LLVM. The host defines AVX2_BY_NAME for it.

#pragma once

#include "target/vectors.h"

int8 llvm_pmaddwd(short16, short16) __asm__("llvm.x86.avx2.pmadd.wd");
short16 llvm_pmaddubsw(char32, char32) __asm__("llvm.x86.avx2.pmadd.ub.sw");
short16 llvm_pmulhrsw(short16, short16) __asm__("llvm.x86.avx2.pmul.hr.sw");
short16 llvm_packssdw(int8, int8) __asm__("llvm.x86.avx2.packssdw");
char32 llvm_packuswb(short16, short16) __asm__("llvm.x86.avx2.packuswb");
char16 llvm_packuswb128(short8, short8) __asm__("llvm.x86.sse2.packuswb.128");
char32 llvm_pshufb(char32, char32) __asm__("llvm.x86.avx2.pshuf.b");
int8 llvm_cvtps2dq(float8) __asm__("llvm.x86.avx.cvt.ps2dq.256");
int llvm_movmskps(float8) __asm__("llvm.x86.avx.movmsk.ps.256");

#define __builtin_ia32_pmaddwd256 llvm_pmaddwd
#define __builtin_ia32_pmaddubsw256 llvm_pmaddubsw
#define __builtin_ia32_pmulhrsw256 llvm_pmulhrsw
#define __builtin_ia32_packssdw256 llvm_packssdw
#define __builtin_ia32_packuswb256 llvm_packuswb
#define __builtin_ia32_packuswb128 llvm_packuswb128
#define __builtin_ia32_pshufb256 llvm_pshufb
#define __builtin_ia32_cvtps2dq256 llvm_cvtps2dq
#define __builtin_ia32_movmskps256 llvm_movmskps
#define __builtin_ia32_vfmaddps256 fma
