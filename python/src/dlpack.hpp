// The parts of DLPack's structures, in version 1, that nanobind does not declare.
#pragma once

#include <nanobind/ndarray.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace clframe::python::dlpack {

enum DeviceType : std::int32_t { cpu = 1, cuda = 2, cuda_host = 3, cuda_managed = 13 };

/// How NumPy's names of dtypes start, by DLPack's codes.
inline constexpr std::array<std::string_view, 7> kinds{"int",    "uint", "float", "",
                                                       "bfloat", "",     "bool"};

/// What the capsule "dltensor" starts with.
using Tensor = nanobind::dlpack::dltensor;

/// What the capsule "dltensor_versioned" holds.
struct Versioned {
    static constexpr std::uint64_t read_only = 1;

    std::uint32_t major;
    std::uint32_t minor;
    void* context;
    void (*release)(Versioned*);
    std::uint64_t flags;
    Tensor tensor;
};

/// What a type's capsule `__dlpack_c_exchange_api__` holds. Its functions order nothing. They
/// return 0, or else have set Python's error.
struct Exchange {
    std::uint32_t major;
    std::uint32_t minor;
    const Exchange* older;
    void* allocate;
    int (*from_object)(void* object, Versioned** made);
    void* to_object;
    void* view_of_object;
    int (*current_stream)(std::int32_t device_type, std::int32_t device, void** stream);
};

} // namespace clframe::python::dlpack
