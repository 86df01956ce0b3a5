// This is built in place of the other tests here, if they cannot be.

#include "support/catch.hpp"

TEST_CASE("gstreamer: the plug-in", "[gstreamer]") {
    test::report_skip("the GStreamer plug-in was not built, or GStreamer's harness is missing");
}
