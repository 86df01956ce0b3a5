#pragma once

// Options as plain data, so that only command_line.cpp has to compile the parser.

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace cli {

struct Option {
    enum class Kind { flag, value, required_value, values };

    Kind kind;
    std::string heading;
    std::string name;
    std::string shape; ///< Stands for the value in the help.
    std::string help;
    /// Gets each value that is given. It may throw clframe::InvalidArgument.
    std::function<void(const std::string&)> store;
};

/// Adds options to a list, under one heading of the help. The targets must outlive the list.
class OptionGroup {
public:
    OptionGroup(std::vector<Option>& list, std::string heading)
        : list_{list}, heading_{std::move(heading)} {}

    [[nodiscard]] OptionGroup under(const std::string& heading) const { return {list_, heading}; }

    /// Under any heading.
    [[nodiscard]] bool has(const std::string& name) const {
        return std::ranges::count(list_, name, &Option::name) != 0;
    }

    template <typename Target, typename Parse>
    void value(const std::string& name, const std::string& shape, Target& target, Parse parse,
               const char* help, Option::Kind kind = Option::Kind::value) const {
        list_.push_back({kind, heading_, name, shape, help,
                         [&target, parse](const std::string& text) { target = parse(text); }});
    }

    /// Takes any text as it is.
    template <typename Target>
    void text(const char* name, const char* shape, Target& target, const char* help,
              Option::Kind kind = Option::Kind::value) const {
        value(name, shape, target, std::identity{}, help, kind);
    }

    /// May be given several times.
    template <typename Value, typename Parse>
    void values(const char* name, const char* shape, std::vector<Value>& target, Parse parse,
                const char* help) const {
        list_.push_back(
            {Option::Kind::values, heading_, name, shape, help,
             [&target, parse](const std::string& text) { target.push_back(parse(text)); }});
    }

    void flag(const std::string& name, bool& target, bool given, const std::string& help) const {
        list_.push_back({Option::Kind::flag, heading_, name, "", help,
                         [&target, given](const std::string& /*text*/) { target = given; }});
    }

private:
    std::vector<Option>& list_;
    std::string heading_;
};

} // namespace cli
