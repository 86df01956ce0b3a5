// Usage: helper-interfaces cpp|c FORMAT WIDTH HEIGHT MATRIX TRANSFER PRIMARIES SCAN ORIENTATION
//                          TO_FORMAT TO_WIDTH TO_HEIGHT
//
// Resizes the picture on standard input through one interface, with no options. It writes a line
// with the result's size, numbers of H.273 and scan, and then its bytes.
// python/tests/test_interfaces.py compares those with Python's and the tool's.
#include <clframe/clframe.h>
#include <clframe/clframe.hpp>

#include "../support/c_handles.hpp"

#include <iostream>
#include <iterator>
#include <string>
#include <vector>

namespace {

using namespace clframe;

struct Job {
    std::string format;
    int width;
    int height;
    TagNumbers numbers;
    Scan scan;
    Orientation orientation;
    std::string to_format;
    int to_width;
    int to_height;
    std::string pixels;
};

void write(int width, int height, TagNumbers numbers, Scan scan, std::span<const std::byte> bytes) {
    std::cout << width << ' ' << height << ' ' << numbers.matrix << ' ' << numbers.transfer << ' '
              << numbers.primaries << ' ' << to_string(scan) << '\n';
    std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void run_in_cpp(const Job& job) {
    const FrameDesc source = completed(parse_format(job.format), job.width, job.height, job.numbers,
                                       {.scan = job.scan, .orientation = job.orientation});
    const FrameDesc made =
        result_of(source, {parse_format(job.to_format), job.to_width, job.to_height});
    const Result result = resize(
        Context{}, ConstHostView::packed(source, job.pixels.data(), job.pixels.size()), made);
    write(made.width, made.height, made.tag_numbers(), made.scan, result.picture.bytes());
}

void must(clframe_status status) {
    if (status != CLFRAME_OK) {
        throw std::runtime_error{clframe_last_error()};
    }
}

void run_in_c(Job job) {
    clframe_tags tags;
    must(CLFRAME_INIT(tags, &tags));
    tags.scan = static_cast<int>(job.scan);
    tags.orientation = static_cast<int>(job.orientation);
    clframe_tag_numbers numbers{job.numbers.matrix, job.numbers.transfer, job.numbers.primaries};
    clframe_desc source;
    must(clframe_parse_format(job.format.c_str(), &source.format));
    must(clframe_completed(source.format, job.width, job.height, &numbers, &tags, &source));

    clframe_result_request request;
    must(CLFRAME_INIT(result_request, &request));
    must(clframe_parse_format(job.to_format.c_str(), &request.format));
    request.width = job.to_width;
    request.height = job.to_height;
    clframe_desc made;
    must(clframe_result_of(&source, &request, &made));

    std::size_t size = 0;
    must(clframe_packed_bytes(&made, &size));
    std::vector<std::byte> bytes(size);
    clframe_host_view input;
    clframe_host_view output;
    must(clframe_packed_view(&source, job.pixels.data(), job.pixels.size(), &input));
    must(clframe_packed_view(&made, bytes.data(), size, &output));
    test::CContext context;
    test::CStream stream;
    test::CFrame from;
    test::CFrame to;
    must(clframe_context_create(nullptr, nullptr, &context.it));
    must(clframe_stream_create(context.it, nullptr, &stream.it));
    must(clframe_frame_create(context.it, &source, &from.it));
    must(clframe_frame_create(context.it, &made, &to.it));
    must(clframe_upload(stream.it, &input, from.it, nullptr));
    must(clframe_resize(stream.it, &from.it, &to.it, 1, nullptr, nullptr));
    must(clframe_download(stream.it, to.it, &output, nullptr));
    must(clframe_tag_numbers_of(&made, &numbers));
    write(made.width, made.height, {numbers.matrix, numbers.transfer, numbers.primaries},
          static_cast<Scan>(made.scan), bytes);
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto number = [&](std::size_t index) { return std::stoi(words.at(index)); };
    const Job job{words.at(1),
                  number(2),
                  number(3),
                  {number(4), number(5), number(6)},
                  parse_scan(words.at(7)),
                  parse_orientation(words.at(8)),
                  words.at(9),
                  number(10),
                  number(11),
                  {std::istreambuf_iterator<char>{std::cin}, {}}};
    words[0] == "c" ? run_in_c(job) : run_in_cpp(job);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
