// Prints the man page's list of commands and the words for shell completion, both from CLI11's own tables.

#include <iostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

/// Returns the subcommands that --help lists.
std::vector<const CLI::App*> listed_commands(const CLI::App& parent) {
    return parent.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string roff_text(std::string text) {
    boost::replace_all(text, "\\", "\\e");
    boost::replace_all(text, "-", "\\-");
    // The \& prefix stops roff from reading a leading dot or apostrophe as a formatting command.
    return "\\&" + text;
}

void describe_option(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    // CLI11 appends an option's validators to its type name after a colon, as in "TEXT:{a,b}".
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

/// Returns the completions for a flag's value: its choices, or the placeholder "<files>" or "<text>".
std::string values_of(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
        return boost::replace_all_copy(type.substr(open + 1, type.find('}') - open - 1), ",", " ");
    }
    return type == "DIR" || type == "FILE" || option.get_positional() ? "<files>" : "<text>";
}

void print_words(const CLI::App& command, const std::string& words) {
    std::string next;
    for (const CLI::App* child : listed_commands(command)) {
        next += child->get_name() + " ";
        print_words(*child, words + " " + child->get_name());
    }
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) {
            next += "--" + name + " ";
            if (option->get_items_expected_max() > 0) {
                std::cout << fmt::format("    '{} --{}') echo '{}' ;;\n", words, name, values_of(*option));
            }
        }
    }
    next.pop_back();
    std::cout << fmt::format("    '{}') echo '{}' ;;\n", words, next);
}

}  // namespace

void add_package_commands(CLI::App& app) {
    app.add_subcommand("manual", "Print the man page's section on commands")->group("")->callback([&app] {
        describe_command(app, app.get_name());
    });
    app.add_subcommand("completion", "Print the shell function that packaging/completion.* look words up in")
        ->group("")
        ->callback([&app] {
            std::cout << "_screenhost_words() {\n    case $1 in\n";
            print_words(app, app.get_name());
            std::cout << "    *) return 1 ;;\n    esac\n}\n";
        });
}

}  // namespace screenhost::cli
