#include <iostream>

#include <fmt/format.h>

#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

/// What can follow a flag: its choices, or else "<files>" or "<text>".
std::string values_of(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
        std::string choices = type.substr(open + 1, type.find('}') - open - 1);
        std::replace(choices.begin(), choices.end(), ',', ' ');
        return choices;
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

void add_completion_command(CLI::App& app) {
    app.add_subcommand("completion", "Print the shell function that packaging/completion.* look words up in")
        ->group("")
        ->callback([&app] {
            std::cout << "_screenhost_words() {\n    case $1 in\n";
            print_words(app, app.get_name());
            std::cout << "    *) return 1 ;;\n    esac\n}\n";
        });
}

}  // namespace screenhost::cli
