#pragma once

// The CPU libraries that clframe is compared with. Each is built in only if it was found.

#include "bench/cases.hpp"

#include <functional>

namespace bench {

/// Host pictures for a peer to work on, with as many threads as clframe's device has cores.
struct PeerWork {
    const Case& work;
    clframe::HostView source;
    clframe::HostView destination;
    int threads;
};

/// Does every picture once. Empty if the peer cannot do the same work.
using Pass = std::function<void()>;

struct Peer {
    std::string name;
    Pass (*prepare)(const PeerWork&);
};

std::vector<Peer> all_peers();

Pass prepare_opencv(const PeerWork& job);
Pass prepare_swscale(const PeerWork& job);
Pass prepare_zimg(const PeerWork& job);

inline std::uint8_t* plane_of(const clframe::HostView& view, std::size_t plane, int picture) {
    return static_cast<std::uint8_t*>(view.planes[plane].data) +
           picture * view.planes[plane].picture_stride_bytes;
}

} // namespace bench
