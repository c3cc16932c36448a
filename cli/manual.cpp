#include <iostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

std::string roff_text(std::string text) {
    boost::replace_all(text, "\\", "\\e");
    boost::replace_all(text, "-", "\\-");
    // A line that starts with a dot or an apostrophe would be a request.
    return "\\&" + text;
}

void describe_option(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    // What follows a colon describes the option's checks.
    const std::size_t colon = type == "HOST:PORT" ? std::string::npos : type.find(':');
    const bool takes_value = option.nonpositional() && option.get_items_expected_max() > 0;
    std::cout << fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff_text(option.get_name(true, true)),
                             roff_text(takes_value ? type.substr(0, colon) : ""),
                             roff_text(option.get_description()));
    const auto add_fact = [](std::string_view label, const std::string& value) {
        if (!value.empty()) {
            std::cout << fmt::format(".br\n{}: {}\n", label, roff_text(value));
        }
    };
    add_fact("Values", colon == std::string::npos ? "" : type.substr(colon + 1));
    add_fact("Default", option.get_default_str());
    add_fact("Variable", option.get_envname());
}

void describe_command(const CLI::App& command, const std::string& words) {
    const std::vector<const CLI::App*> children = listed_commands(command);
    for (const CLI::App* child : children) {
        describe_command(*child, words + " " + child->get_name());
    }
    if (!children.empty()) {
        return;
    }
    std::string usage = words;
    std::vector<const CLI::Option*> options = command.get_options();
    std::erase(options, command.get_help_ptr());
    for (const CLI::Option* option : options) {
        if (option->get_positional()) {
            const std::string name = option->get_name(true);
            usage += option->get_required() ? " " + name : " [" + name + "]";
        } else if (option->get_required()) {
            usage += " " + option->get_name() + " ...";
        }
    }
    std::cout << fmt::format(".SS \"{}\"\n{}.\n", roff_text(usage), roff_text(command.get_description()));
    for (const CLI::Option* option : options) {
        describe_option(*option);
    }
}

}  // namespace

std::vector<const CLI::App*> listed_commands(const CLI::App& parent) {
    return parent.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

void add_manual_command(CLI::App& app) {
    app.add_subcommand("manual", "Print the man page's section on commands")->group("")->callback([&app] {
        describe_command(app, app.get_name());
    });
}

}  // namespace screenhost::cli
