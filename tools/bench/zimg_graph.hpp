#pragma once

#include <clframe/resize.hpp>

#include <zimg++.hpp>

#include <memory>

namespace bench {

/// A zimg resize of planar YUV, for one thread. The tests use it too.
class ZimgGraph {
public:
    /// Takes the bilinear, bicubic and Lanczos filters. zimg always antialiases and mirrors.
    ZimgGraph(const clframe::FrameDesc& source, const clframe::FrameDesc& destination,
              const clframe::ResizeOptions& options)
        : graph_{build(source, destination, options)},
          scratch_(graph_.get_tmp_size() / sizeof(Line) + 1) {}

    /// Rows must start on multiples of 64 bytes.
    void run(const clframe::HostView& source, const clframe::HostView& destination, int picture) {
        graph_.process(buffer(source, picture).as_const(), buffer(destination, picture),
                       scratch_.data());
    }

private:
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    static zimgxx::zimage_format describe(const clframe::FrameDesc& desc) {
        const clframe::FormatInfo& info = format_info(desc.format);
        constexpr std::array sitings{ZIMG_CHROMA_LEFT, ZIMG_CHROMA_CENTER, ZIMG_CHROMA_TOP_LEFT};
        zimgxx::zimage_format format;
        format.width = static_cast<unsigned>(desc.width);
        format.height = static_cast<unsigned>(desc.height);
        format.pixel_type = info.bits == 8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
        format.depth = static_cast<unsigned>(info.bits);
        format.subsample_w = static_cast<unsigned>(info.components[1].cell_width - 1);
        format.subsample_h = static_cast<unsigned>(info.components[1].cell_height - 1);
        format.color_family = ZIMG_COLOR_YUV;
        format.chroma_location = sitings.at(static_cast<std::size_t>(desc.siting));
        // zimg numbers its tags as H.273 does, and converts between those that differ.
        const clframe::TagNumbers tags = desc.tag_numbers();
        format.matrix_coefficients = static_cast<zimg_matrix_coefficients_e>(tags.matrix);
        format.transfer_characteristics =
            static_cast<zimg_transfer_characteristics_e>(tags.transfer);
        format.color_primaries = static_cast<zimg_color_primaries_e>(tags.primaries);
        return format;
    }

    static zimgxx::FilterGraph build(const clframe::FrameDesc& source,
                                     const clframe::FrameDesc& destination,
                                     const clframe::ResizeOptions& options) {
        const bool lanczos = options.filter == clframe::Filter::lanczos;
        const auto other =
            options.filter == clframe::Filter::bicubic ? ZIMG_RESIZE_BICUBIC : ZIMG_RESIZE_BILINEAR;
        zimgxx::zfilter_graph_builder_params parameters;
        parameters.resample_filter = lanczos ? ZIMG_RESIZE_LANCZOS : other;
        parameters.filter_param_a = lanczos ? options.lanczos_lobes : options.bicubic_b;
        parameters.filter_param_b = options.bicubic_c;
        parameters.resample_filter_uv = parameters.resample_filter;
        parameters.filter_param_a_uv = parameters.filter_param_a;
        parameters.filter_param_b_uv = parameters.filter_param_b;
        parameters.nominal_peak_luminance = options.light.white_nits;
        parameters.allow_approximate_gamma = 0;
        parameters.cpu_type = ZIMG_CPU_AUTO_64B;
        return zimgxx::FilterGraph::build(describe(source), describe(destination), &parameters);
    }

    static zimgxx::zimage_buffer buffer(const clframe::HostView& view, int picture) {
        zimgxx::zimage_buffer planes;
        for (unsigned index = 0; index < 3; ++index) {
            const clframe::HostPlane& plane = view.planes[index];
            planes.data(index) =
                static_cast<std::byte*>(plane.data) + picture * plane.picture_stride_bytes;
            planes.stride(index) = plane.pitch_bytes;
            planes.mask(index) = ZIMG_BUFFER_MAX;
        }
        return planes;
    }

    zimgxx::FilterGraph graph_;
    std::vector<Line> scratch_;
};

} // namespace bench
