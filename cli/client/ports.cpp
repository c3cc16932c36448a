#include <thread>

#include <fmt/format.h>

#include "cli/client/arguments.hpp"
#include "cli/client/table.hpp"
#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

const CLI::Option* add_port_number(CLI::App& command) {
    return command.add_option("port", "The port in the guest")->required()->check(CLI::Range(1, 65535));
}

std::string port_path(const std::string& screen, const CLI::Option* port) {
    return fmt::format("{}/ports/{}", screen, port->as<int>());
}

void add_port(CLI::App& app) {
    CLI::App& group = *app.add_subcommand("port", "URLs for a screen's web servers")->require_subcommand(1);

    CLI::App& open = add_screen_command(group, "open", "Print a port's URL, and on a second line its token");
    const CLI::Option* to_open = add_port_number(open);
    const CLI::Option* link = open.add_flag("--link")->description("No token: anyone with the URL gets in");
    on_screen(open, [=](Remote& remote, const std::string& screen) {
        const Json body = Json::object({{"access", link->as<bool>() ? "link" : "token"}});
        const Json port =
            remote
                .send(
                    {"PUT", port_path(screen, to_open), {{"Content-Type", "application/json"}}, body.dump()})
                .json();
        fmt::print("{}\n", port["url"].as_string());
        if (port["token"].is_string()) {
            fmt::print("{}\n", port["token"].as_string());
        }
    });

    CLI::App& list = add_screen_command(group, "list", "List the open ones");
    on_screen(list, [](Remote& remote, const std::string& screen) {
        Rows rows{{"PORT", "ACCESS", "CREATED", "URL"}};
        for (const Json& port : remote.get(screen + "/ports")["data"].items()) {
            rows.push_back({std::to_string(port["port"].as_int()), port["access"].as_string(),
                            port["created_at"].as_string(), port["url"].as_string()});
        }
        print_table(rows);
    });

    CLI::App& close = add_screen_command(group, "close", "Close one, and end its connections");
    const CLI::Option* to_close = add_port_number(close);
    on_screen(close, [=](Remote& remote, const std::string& screen) {
        remote.send({"DELETE", port_path(screen, to_close)});
    });
}

void add_browser(CLI::App& app) {
    CLI::App& command = add_screen_command(
        app, "browser", "Start the browser if need be, and print a DevTools URL for Playwright or Puppeteer");
    on_screen(command, [](Remote& remote, const std::string& screen) {
        // A cold browser can take longer to start than one call may take, and asking again does no harm.
        constexpr int most_calls = 5;
        for (int calls = 1;; ++calls) {
            try {
                return fmt::print("{}\n",
                                  remote.send({"POST", screen + "/browser"}).json()["cdp_url"].as_string());
            } catch (const RemoteError& error) {
                if ((error.status != 503 && error.status != 504) || calls == most_calls) {
                    throw;
                }
                std::this_thread::sleep_for(1s);
            }
        }
    });
}

}  // namespace

void add_port_commands(CLI::App& app) {
    add_port(app);
    add_browser(app);
}

}  // namespace screenhost::cli
