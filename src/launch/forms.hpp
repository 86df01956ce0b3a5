#pragma once

// The three public forms of an operation from one source: frames, spans of frames, and blocking.

#include "launch/blocking.hpp"

/// Defines the two forms of `name` that take a stream. `operation` is an expression of `options`.
#define CLFRAME_STREAM_FORMS(name, Options, operation)                                             \
    Event name(const Stream& stream, const Frame& source, const Frame& destination,                \
               const Options& options) {                                                           \
        return name(stream, std::span{&source, 1}, std::span{&destination, 1}, options);           \
    }                                                                                              \
    Event name(const Stream& stream, std::span<const Frame> sources,                               \
               std::span<const Frame> destinations, const Options& options) {                      \
        return detail::run(#name, stream, operation, sources, destinations);                       \
    }

/// Defines all three, for an operation whose caller describes the destination.
#define CLFRAME_FORMS(name, Options, operation)                                                    \
    CLFRAME_STREAM_FORMS(name, Options, operation)                                                 \
    Result name(const Context& context, const ConstHostView& source, const FrameDesc& destination, \
                const Options& options) {                                                          \
        return detail::run_blocking(#name, context, operation, {&source}, destination);            \
    }

/// The same for an operation whose `destination(source)` describes it.
#define CLFRAME_FORMS_BY_SOURCE(name, Options, operation)                                          \
    CLFRAME_STREAM_FORMS(name, Options, operation)                                                 \
    Result name(const Context& context, const ConstHostView& source, const Options& options) {     \
        const auto made = operation;                                                               \
        return detail::run_blocking(#name, context, made, {&source},                               \
                                    made.destination(source.desc));                                \
    }
