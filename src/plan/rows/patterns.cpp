#include "plan/rows/patterns.hpp"

#include "plan/color/codes.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/work.hpp"

namespace clframe::detail {
namespace {

constexpr EntryPoint invert_entry{"invert.cl", "invert_general", "invert_gpu", "invert_cpu"};
constexpr EntryPoint fill_entry{"fill.cl", "fill_general", "fill_gpu", "fill_cpu"};

Pass pattern_pass(const EntryPoint& entry, const Geometry& geometry, Words pattern,
                  const Conditions& conditions) {
    Pass pass = row_pass(row_program(entry, geometry, conditions, Reads::bytes),
                         plane_parts(geometry.destination), conditions);
    pass.arguments.push_back(std::move(pattern));
    return pass;
}

} // namespace

Plan plan_invert(const Geometry& geometry, const Conditions& conditions) {
    return in_whole_pixels(geometry, conditions, [&](const Geometry& own) {
        Pass pass = pattern_pass(invert_entry, own, words_of(inversion_of(own.source)), conditions);
        pass.program.in_place = true;
        return pass;
    });
}

Plan plan_fill(Geometry geometry, const Color& color, const Conditions& conditions) {
    geometry.source = unpacked(geometry.source); // There is no source to unpack.
    return in_whole_pixels(geometry, conditions, [&](const Geometry& own) {
        return pattern_pass(fill_entry, own, words_of(pattern_of(own.destination, color)),
                            conditions);
    });
}

} // namespace clframe::detail
