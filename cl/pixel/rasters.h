// The format of a frame that is changed in place. A tuned kernel is compiled for it, and the
// general one reads its argument.

#pragma once

#include "memory/items.h"
#include "wire/rects.h"

#if SHAPE == SHAPE_GENERAL
#define RASTERS(argument) (argument)
#else
static __constant Rasters formats = FORMATS;
#define RASTERS(argument) ((void)(argument), formats)
#endif
