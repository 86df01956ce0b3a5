// The tiled sampler. Each work-group makes one tile of one job of its item, by make_tile().

#pragma once

#include "wire/program.h"

#if SHAPE == SHAPE_GPU
#include "resample/tiles_gpu.h"
#else
#include "resample/tiles_cpu.h"
#endif
