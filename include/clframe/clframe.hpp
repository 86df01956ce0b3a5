#pragma once

// The whole API, apart from the optional adapters under interop/.

#include <clframe/context.hpp>
#include <clframe/device.hpp>
#include <clframe/error.hpp>
#include <clframe/event.hpp>
#include <clframe/format.hpp>
#include <clframe/frame.hpp>
#include <clframe/frame_desc.hpp>
#include <clframe/host_frame.hpp>
#include <clframe/resize.hpp>
#include <clframe/stream.hpp>
#include <clframe/transfer.hpp>
#include <clframe/version.hpp>
