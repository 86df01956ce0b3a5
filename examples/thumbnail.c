// The C interface: a red 1080p NV12 frame to a letterboxed RGB thumbnail.
//
//     cc thumbnail.c $(pkg-config --cflags --libs clframe)

#include <clframe/clframe.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64 };

/// Returns from the function unless the call succeeds.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const clframe_status status = (call);                                                      \
        if (status != CLFRAME_OK) {                                                                \
            return status;                                                                         \
        }                                                                                          \
    } while (0)

typedef struct {
    clframe_context* context;
    clframe_stream* stream;
    clframe_frame* source;
    clframe_frame* thumbnail;
    clframe_event* resized;
} Handles;

static clframe_status run(Handles* own) {
    static unsigned char luma[1080][1920];
    static unsigned char chroma[540][960][2];
    memset(luma, 63, sizeof luma);
    for (int i = 0; i < 540 * 960; ++i) {
        memcpy(chroma[i / 960][i % 960], "\x66\xF0", 2);
    }
    const clframe_host_view decoded = {
        .desc = {.format = CLFRAME_FORMAT_NV12, .width = 1920, .height = 1080},
        .planes = {{.data = luma, .pitch_bytes = 1920}, {.data = chroma, .pitch_bytes = 1920}}};
    const clframe_desc square = {.format = CLFRAME_FORMAT_RGB24, .width = SIDE, .height = SIDE};

    TRY(clframe_context_create(NULL, NULL, &own->context));
    TRY(clframe_stream_create(own->context, NULL, &own->stream));
    TRY(clframe_frame_create(own->context, &decoded.desc, &own->source));
    TRY(clframe_frame_create(own->context, &square, &own->thumbnail));

    clframe_resize_options options;
    TRY(CLFRAME_INIT(resize_options, &options));
    options.filter = CLFRAME_FILTER_LANCZOS;
    options.fit = CLFRAME_FIT_LETTERBOX;
    TRY(clframe_upload(own->stream, &decoded, own->source, NULL));
    TRY(clframe_resize(own->stream, &own->source, &own->thumbnail, 1, &options, &own->resized));

    unsigned char pixels[SIDE][SIDE][3];
    clframe_host_view result;
    clframe_timing timing;
    TRY(clframe_packed_view(&square, pixels, sizeof pixels, &result));
    TRY(clframe_download(own->stream, own->thumbnail, &result, NULL));
    TRY(clframe_event_timing(own->resized, &timing));
    printf("red %d in the middle and %d above, in %.2f ms\n", pixels[SIDE / 2][0][0],
           pixels[0][0][0], (double)(timing.ended_ns - timing.started_ns) / 1e6);
    return CLFRAME_OK;
}

int main(void) {
    Handles own = {0};
    const clframe_status status = run(&own);
    if (status != CLFRAME_OK) {
        (void)fprintf(stderr, "%s\n", clframe_last_error());
    }
    clframe_event_release(own.resized);
    clframe_frame_release(own.thumbnail);
    clframe_frame_release(own.source);
    clframe_stream_release(own.stream);
    clframe_context_release(own.context);
    return status == CLFRAME_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
