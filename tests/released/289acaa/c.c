// What c.md shows: a PQ pixel to a letterboxed sRGB thumbnail, and a failure.

#include <clframe/clframe.h>

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) \
    if (!(condition)) return fprintf(stderr, "line %d: %s\n", __LINE__, clframe_last_error()), 1
#define TRY(call) EXPECT((call) == CLFRAME_OK)

int main(void) {
    const clframe_desc hdr = {.format = CLFRAME_FORMAT_YUV444P10LE, .width = 1, .height = 1,
                              .matrix = CLFRAME_MATRIX_BT2020, .transfer = CLFRAME_TRANSFER_PQ,
                              .primaries = CLFRAME_PRIMARIES_BT2020};
    clframe_desc wide = {CLFRAME_FORMAT_RGB24, 3, 1};
    wide.transfer = CLFRAME_TRANSFER_SRGB;
    wide.primaries = CLFRAME_PRIMARIES_BT709;
    clframe_context* context;
    clframe_stream* stream;
    clframe_frame *source, *thumbnail;
    TRY(clframe_context_create(NULL, NULL, &context));
    TRY(clframe_stream_create(context, NULL, &stream));
    TRY(clframe_frame_create(context, &hdr, &source));
    TRY(clframe_frame_create(context, &wide, &thumbnail));

    uint16_t white[3] = {573, 512, 512};
    clframe_host_view view;
    TRY(clframe_packed_view(&hdr, white, sizeof white, &view));
    TRY(clframe_upload(stream, &view, source, NULL));

    clframe_light_options light;
    CLFRAME_INIT(light_options, &light);
    clframe_resize_options options;
    CLFRAME_INIT(resize_options, &options);
    options.filter = CLFRAME_FILTER_LANCZOS;
    options.fit = CLFRAME_FIT_LETTERBOX;
    options.light = &light;
    TRY(clframe_resize(stream, &source, &thumbnail, 1, &options, NULL));

    unsigned char pixels[3][3];
    TRY(clframe_packed_view(&wide, pixels, sizeof pixels, &view));
    TRY(clframe_download(stream, thumbnail, &view, NULL));
    EXPECT(pixels[0][0] == 0 && abs(pixels[1][0] - 229) <= 1);
    EXPECT(clframe_copy(stream, &source, &thumbnail, 1, NULL) == CLFRAME_INVALID_ARGUMENT);

    clframe_frame_release(thumbnail);
    clframe_frame_release(source);
    clframe_stream_release(stream);
    clframe_context_release(context);
    return 0;
}
