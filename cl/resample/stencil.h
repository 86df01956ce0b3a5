// The stencil sampler; wire/stencils.h says what it is for. Each work-group makes its share of all
// the jobs of its item, by apply_stencils().

#pragma once

#include "wire/program.h"

#if SHAPE == SHAPE_GPU
#include "resample/stencil_gpu.h"
#else
#include "resample/stencil_cpu.h"
#endif
