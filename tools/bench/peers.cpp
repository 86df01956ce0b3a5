#include "bench/peers.hpp"

namespace bench {

std::vector<Peer> all_peers() {
    return {
#ifdef CLFRAME_HAS_OPENCV
        {"OpenCV", prepare_opencv},
#endif
#ifdef CLFRAME_HAS_SWSCALE
        {"swscale", prepare_swscale},
#endif
#ifdef CLFRAME_HAS_ZIMG
        {"zimg", prepare_zimg},
#endif
    };
}

} // namespace bench
