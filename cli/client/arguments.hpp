#pragma once

#include <CLI/CLI.hpp>

#include "cli/client/remote.hpp"

namespace screenhost::cli {

inline CLI::App& add_screen_command(CLI::App& parent, const std::string& name, const std::string& help) {
    CLI::App& command = *parent.add_subcommand(name, help);
    command.add_option("screen", "Its id or name")->required();
    return command;
}

inline std::string screen_of(const CLI::App& command) {
    return command["screen"]->as<std::string>();
}

/// Sets the callback of a subcommand from add_screen_command(). `work` gets the path "/screens/ID".
inline void on_screen(CLI::App& command,
                      const std::function<void(Remote&, const std::string& screen)>& work) {
    command.callback([work, &command] {
        Remote remote;
        work(remote, remote.screen_path(screen_of(command)));
    });
}

/// Adds a subcommand that takes several screen ids or names, and calls `work` for each in turn.
inline void add_each_screen_command(CLI::App& parent, const std::string& name, const std::string& help,
                                    void (*work)(Remote&, const std::string& id_or_name)) {
    CLI::App& command = *parent.add_subcommand(name, help);
    const auto screens = std::make_shared<std::vector<std::string>>();
    command.add_option("screens", *screens, "Ids or names")->required();
    command.callback([screens, work] {
        Remote remote;
        for (const std::string& screen : *screens) {
            work(remote, screen);
        }
    });
}

/// Adds a command-line flag whose value, if given, is stored as `field` in the request's `body`.
template <typename Value>
CLI::Option* add_field(CLI::App& command, const std::string& flag, Json body, const std::string& field,
                       const std::string& help) {
    return command.add_option_function<Value>(
        flag, [body, field](const Value& value) mutable { body.set(field, value); }, help);
}

/// Puts a remote command in a request's `body`. One word goes to the guest's shell, and several do not.
inline void set_command(Json& body, const std::vector<std::string>& words) {
    if (words.size() == 1) {
        body.set("command", words.front());
    } else if (!words.empty()) {
        body.set("argv", Json::array_of(words, std::identity()));
    }
}

/// Adds the flags shared by all commands that create a screen: name, kind, lifetime and labels.
inline void add_description(CLI::App& command, Json body) {
    add_field<std::string>(command, "name,--name", body, "name", "Its name");
    add_field<std::string>(command, "--kind", body, "kind", "persistent or disposable");
    add_field<int>(command, "--ends-in-s", body, "ends_in_s", "When a disposable screen is deleted");
    body.set("labels", Json::object());
    const auto add_labels = [body](const std::vector<std::string>& labels) {
        for (const std::string& label : labels) {
            const std::size_t colon = std::min(label.find_first_of(":="), label.size());
            body["labels"].set(label.substr(0, colon), label.substr(std::min(colon + 1, label.size())));
        }
    };
    command
        .add_option_function<std::vector<std::string>>("--label", add_labels, "KEY:VALUE; can be repeated")
        ->allow_extra_args(false);
}

}  // namespace screenhost::cli
