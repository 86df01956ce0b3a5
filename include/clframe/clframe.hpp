#pragma once

// The whole API, apart from the adapters in interop/.

#include <clframe/cache.hpp>
#include <clframe/context.hpp>
#include <clframe/convert.hpp>
#include <clframe/device.hpp>
#include <clframe/error.hpp>
#include <clframe/event.hpp>
#include <clframe/fill.hpp>
#include <clframe/format.hpp>
#include <clframe/frame.hpp>
#include <clframe/frame_desc.hpp>
#include <clframe/host_frame.hpp>
#include <clframe/invert.hpp>
#include <clframe/kernel.hpp>
#include <clframe/move.hpp>
#include <clframe/pipeline.hpp>
#include <clframe/prepare.hpp>
#include <clframe/resize.hpp>
#include <clframe/stream.hpp>
#include <clframe/tensor.hpp>
#include <clframe/transfer.hpp>
#include <clframe/transform.hpp>
#include <clframe/version.hpp>
