// PBM, PGM and PPM, binary or plain. A file may hold several pictures that are alike.

#include "media/picture_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <limits>
#include <utility>

namespace media {
namespace {

using clframe::Format;

struct Header {
    int kind = 0; ///< The digit after the P.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t maxval = 0;

    [[nodiscard]] bool plain() const { return kind < 4; }
    [[nodiscard]] bool bitmap() const { return kind % 3 == 1; }
    [[nodiscard]] bool deep() const { return maxval > 255; }
    [[nodiscard]] Format format() const {
        if (kind % 3 == 0) {
            return deep() ? Format::rgb48le : Format::rgb24;
        }
        return deep() ? Format::gray16le : Format::gray;
    }

    friend bool operator==(const Header&, const Header&) = default;
};

bool starts_picture(InputFile& file) {
    const std::string_view start = file.look_ahead(2);
    return start.size() == 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6';
}

class PnmReader : public Reader {
public:
    PnmReader(InputFile& file, const clframe::Tags& given)
        : file_{file}, header_{read_header()},
          info_{picture_info(file, {header_.format(), header_.width, header_.height}, given)} {
        const std::size_t least = info_.desc.packed_bytes() / (header_.bitmap()  ? 8
                                                               : header_.plain() ? 2
                                                                                 : 1);
        if (const auto left = file.bytes_left(); left && *left < least) {
            truncated();
        }
    }

    [[nodiscard]] VideoInfo info() const override { return info_; }

    [[nodiscard]] bool is_exhausted() override {
        if (pictures_read_ == 0) {
            return false;
        }
        skip_blanks();
        if (file_.peek() != EOF && !starts_picture(file_)) {
            file_.notice(fmt::format("what follows picture {} is not a PNM picture, and is ignored",
                                     pictures_read_));
            file_.skip(std::numeric_limits<std::uint64_t>::max());
        }
        return file_.peek() == EOF;
    }

    bool read(std::span<std::byte> frame) override {
        if (is_exhausted()) {
            return false;
        }
        if (pictures_read_ > 0 && read_header() != header_) {
            file_.fail(fmt::format("picture {} differs from the first in size or kind",
                                   pictures_read_ + 1));
        }
        if (header_.bitmap()) {
            read_bits(frame);
        } else if (!header_.plain() && file_.read(frame) < frame.size()) {
            truncated();
        } else if (header_.plain() || header_.maxval != 255) {
            stretch_samples(frame);
        }
        ++pictures_read_;
        return true;
    }

private:
    /// A set bit is black. Binary rows start on a new byte, and plain digits need no blanks.
    void read_bits(std::span<std::byte> frame) {
        int byte = 0;
        for (std::size_t at = 0; at < frame.size(); ++at) {
            const std::size_t bit = header_.plain() ? 0 : 7 - at % header_.width % 8;
            if (header_.plain()) {
                skip_blanks();
            }
            byte = header_.plain() || bit == 7 ? file_.get() : byte;
            if (byte == EOF) {
                truncated();
            }
            if (header_.plain() && byte != '0' && byte != '1') {
                file_.fail("a PBM sample is neither 0 nor 1");
            }
            frame[at] = (byte >> bit & 1) != 0 ? std::byte{0} : std::byte{255};
        }
    }

    /// Makes them little-endian, with `maxval` at the top of their range.
    void stretch_samples(std::span<std::byte> frame) {
        const std::size_t bytes = header_.deep() ? 2 : 1;
        const std::uint32_t white = header_.deep() ? 65535 : 255;
        bool too_high = false;
        for (std::size_t at = 0; at < frame.size(); at += bytes) {
            const auto first = std::to_integer<std::uint32_t>(frame[at]);
            const auto stored = header_.deep()
                                    ? first << 8U | std::to_integer<std::uint32_t>(frame[at + 1])
                                    : first;
            const std::uint32_t value = header_.plain() ? number("sample") : stored;
            if (value > header_.maxval && header_.plain()) {
                file_.fail(
                    fmt::format("the sample {} is above the maxval {}", value, header_.maxval));
            }
            too_high |= value > header_.maxval;
            const std::uint32_t code =
                (std::min(value, header_.maxval) * white + header_.maxval / 2) / header_.maxval;
            for (std::size_t i = 0; i < bytes; ++i) {
                frame[at + i] = static_cast<std::byte>(code >> (8 * i));
            }
        }
        if (too_high) {
            file_.notice(fmt::format("samples above the maxval {} are clipped", header_.maxval));
        }
    }

    void skip_blanks() {
        bool comment = false;
        int previous = 0;
        for (int next = file_.peek();
             next != EOF && (comment || next == '#' || std::isspace(next) != 0);
             next = file_.peek()) {
            comment = (comment || next == '#') && next != '\n' && next != '\r';
            crlf_ = crlf_ || (previous == '\r' && next == '\n');
            previous = file_.get();
        }
    }

    std::uint32_t number(std::string_view what) {
        constexpr std::uint32_t too_large = 100'000'000;
        skip_blanks();
        if (file_.peek() == EOF) {
            truncated();
        }
        std::uint32_t value = 0;
        const bool starts_well = std::isdigit(file_.peek()) != 0;
        while (std::isdigit(file_.peek()) != 0 && value < too_large) {
            value = value * 10 + static_cast<std::uint32_t>(file_.get() - '0');
        }
        if (!starts_well || value >= too_large) {
            file_.fail(fmt::format("the PNM {} is not a number below {}", what, too_large));
        }
        return value;
    }

    Header read_header() {
        // Editors put this before a plain file.
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        file_.skip(file_.continues_with(byte_order_mark) ? byte_order_mark.size() : 0);
        skip_blanks();
        if (!starts_picture(file_)) {
            file_.fail(
                "it is not PBM, PGM or PPM: it does not start with one of P1 to P6 in ASCII");
        }
        file_.get();
        Header header{file_.get() - '0'};
        header.width = number("width");
        header.height = number("height");
        header.maxval = header.bitmap() ? 1 : number("maxval");
        if (header.maxval < 1 || header.maxval > 65535) {
            file_.fail(fmt::format("the maxval {} is not between 1 and 65535", header.maxval));
        }
        for (bool comment = file_.peek() == '#'; comment && file_.get() != EOF;) {
            comment = file_.peek() != '\n' && file_.peek() != '\r';
        }
        // One blank ends the header. A line feed after it is a pixel, unless lines end in CRLF.
        if (!header.plain() && file_.get() == '\r' && crlf_ && file_.peek() == '\n') {
            file_.get();
        }
        return header;
    }

    [[noreturn]] void truncated() const {
        file_.fail(fmt::format("picture {} is truncated", pictures_read_ + 1));
    }

    InputFile& file_;
    std::uint64_t pictures_read_ = 0;
    bool crlf_ = false;
    Header header_;
    VideoInfo info_;
};

class PnmWriter : public Writer {
public:
    PnmWriter(OutputFile& file, const clframe::FrameDesc& desc) : file_{file}, desc_{desc} {}

    void write(std::span<const std::byte> frame) override {
        const clframe::FormatInfo& format = format_info(desc_.format);
        file_.write(fmt::format("P{}\n{} {}\n{}\n", format.component_count == 1 ? 5 : 6,
                                desc_.width, desc_.height, (1 << format.bits) - 1));
        std::vector<std::byte> samples{frame.begin(), frame.end()};
        for (std::size_t at = 0; format.bits == 16 && at < samples.size(); at += 2) {
            std::swap(samples[at], samples[at + 1]);
        }
        file_.write(samples);
    }

private:
    OutputFile& file_;
    clframe::FrameDesc desc_;
};

} // namespace

std::unique_ptr<Reader> read_pnm(InputFile& file, const clframe::Tags& given) {
    return std::make_unique<PnmReader>(file, given);
}

std::unique_ptr<Writer> write_pnm(OutputFile& file, const VideoInfo& info) {
    return std::make_unique<PnmWriter>(file, info.desc);
}

} // namespace media
