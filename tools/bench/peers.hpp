#pragma once

// The libraries that clframe is compared with. Each is built in only if it was found.

#include "bench/cases.hpp"

#include <functional>

namespace bench {

struct PeerWork {
    Case work;
    int pictures;
    int pictures_per_call;
    int rounds;               ///< Times that a pass goes through the pictures; 1 on a CPU.
    int threads;              ///< As many as clframe's device has cores.
    clframe::HostFrame noise; ///< Every picture but the last,
    clframe::HostFrame last;  ///< which is the one that is checked.

    [[nodiscard]] const clframe::HostFrame& source(int picture) const {
        return picture == pictures - 1 ? last : noise;
    }
};

struct Pass {
    std::function<void()> run;                 ///< Does every picture, and waits.
    std::function<clframe::HostFrame()> fetch; ///< The last one's result.
};

/// What a peer does of a case.
struct Offer {
    Case work;        ///< With the nearest formats and tags that the peer has.
    std::string note; ///< How that is less work than clframe's.
    std::function<Pass(const PeerWork&)> prepare;
    bool is_alike =
        true; ///< False if it has another formula, so that its result cannot be checked.
};

/// A way to do a case's work on new rectangles of one picture.
struct BoxCalls {
    std::function<void(std::span<const clframe::Rect>)> call{};
    std::function<void()> finish = [] {};
    std::string note{};
};

struct Peer {
    std::string name;
    std::optional<Offer> (*offer)(const Case&);
    /// Its call is empty for a case that it does not do.
    BoxCalls (*boxes)(const Case&, const clframe::HostFrame& picture, int count,
                      int threads) = nullptr;
    bool has_light = false;
};

/// Those that run on the same hardware.
std::vector<Peer> peers_for(const clframe::Device& device);

std::optional<Offer> offer_avfilter(const Case& work);
std::optional<Offer> offer_libyuv(const Case& work);
std::optional<Offer> offer_npp(const Case& work);
std::optional<Offer> offer_opencv(const Case& work);
std::optional<Offer> offer_swscale(const Case& work);
std::optional<Offer> offer_zimg(const Case& work);

BoxCalls npp_boxes(const Case& work, const clframe::HostFrame& picture, int count, int threads);
BoxCalls opencv_boxes(const Case& work, const clframe::HostFrame& picture, int count, int threads);

/// Only FFmpeg's filters offer such a case.
bool changes_light(const Case& work);

/// Whether it is bilinear and keeps the format, as the peers' warps do.
inline bool is_plain_warp(const Case& work) {
    return work.filter.filter == clframe::Filter::bilinear && work.source == work.destination;
}

/// The matrix for a plane whose samples are `cell` pixels apart, in the convention of OpenCV and
/// NPP: the centres of samples are whole numbers.
clframe::Homography for_plane(const clframe::Homography& matrix, int cell);

/// The same for a map; every second float is an x.
std::vector<float> for_plane(const clframe::HostFrame& map, int cell);

/// The side of a blur's square.
int blur_side(const clframe::BlurOptions& blur, int cell);

/// The case with planar chroma in place of interleaved.
Case planar(Case work);

/// The case with BT.601 on both sides.
Case in_bt601(Case work);

/// Does one picture on the host.
using HostCall = std::function<void(const clframe::HostView& from, const clframe::HostView& to)>;

/// Shares the pictures among the threads, each of which has its own result of `make_call`.
std::function<Pass(const PeerWork&)> on_threads(std::function<HostCall()> make_call);

/// For a call that the threads can share.
Offer stateless_offer(const Case& work, std::string note, const HostCall& call);

inline std::uint8_t* plane_of(const clframe::HostView& view, std::size_t plane) {
    return static_cast<std::uint8_t*>(view.planes[plane].data);
}

inline int pitch_of(const clframe::HostView& view, std::size_t plane) {
    return static_cast<int>(view.planes[plane].pitch_bytes);
}

} // namespace bench
