#pragma once

#include <clframe/transfer.hpp>

#include "format/rules.hpp"

namespace clframe::detail {

/// The blocking form of an operation `Event(stream, source, destination)`.
template <typename Operation>
Result run_blocking(const Context& context, const ConstHostView& source,
                    const FrameDesc& destination, const Operation& operation) {
    check_host_view(source);
    const Stream stream{context};
    const Frame input{context, source.desc};
    const Frame output{context, destination};
    HostFrame picture{destination};
    upload(stream, source, input);
    const Event done = operation(stream, input, output);
    download(stream, output, picture);
    return {std::move(picture), done.timing()};
}

} // namespace clframe::detail
