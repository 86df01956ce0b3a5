#include "cli/table_flags.hpp"

#include <cctype>

namespace cli {

std::string shape_of(const clframe::OptionInfo& info) {
    const std::string name = info.name;
    std::string shape =
        info.limits.unit != nullptr ? info.limits.unit : name.substr(name.rfind('_') + 1, 1);
    std::ranges::transform(shape, shape.begin(),
                           [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return shape;
}

std::string flag_of(const clframe::OptionInfo& info, const std::string& prefix) {
    std::string words = info.flag != nullptr ? info.flag : prefix + info.name;
    std::ranges::replace(words, '_', '-');
    return words.empty() ? words : "--" + words;
}

void add_switch(const OptionGroup& group, const std::string& flag, bool& member, std::string help) {
    if (member) {
        help[0] = static_cast<char>(std::tolower(help[0]));
        group.flag("--no" + flag.substr(1), member, false, "Do not " + help);
    } else {
        group.flag(flag, member, true, help);
    }
}

} // namespace cli
