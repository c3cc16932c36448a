#include <fmt/format.h>

#include "cli/client/fields.hpp"
#include "cli/client/remote.hpp"
#include "cli/client/table.hpp"
#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

constexpr const char* all_templates = "/templates";

void print_saves(const std::vector<Json>& saves) {
    Rows rows{{"ID", "NAME", "STATE", "MEMORY", "SIZE", "CREATED"}};
    for (const Json& save : saves) {
        const Json size = save["size_bytes"];
        rows.push_back({save["id"].as_string(), save["name"].is_null() ? "" : save["name"].as_string(),
                        save["state"].as_string(), save["with_memory"].as_bool() ? "yes" : "no",
                        size.is_null() ? "" : fmt::format("{} MiB", (size.as_int() + (1 << 19)) >> 20),
                        save["created_at"].as_string()});
    }
    print_table(rows);
}

CLI::App& add_power(CLI::App& app, const std::string& verb, const std::string& help,
                    const Json& body = Json::object()) {
    CLI::App& command = *app.add_subcommand(verb, help);
    const CLI::Option* screen = add_screen_argument(command);
    command.callback([=] {
        Remote remote;
        remote.finish(remote.post(remote.screen_path(screen->as<std::string>()) + "/" + verb, body));
    });
    return command;
}

void add_stop(CLI::App& app) {
    Json body = Json::object();
    add_power(app, "stop", "Shut a screen down, and keep its disk", body)
        .add_flag_callback(
            "--force", [body]() mutable { body.set("force", true); }, "Cut its power at once");
}

void add_purge(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("purge", "Erase deleted screens' disks and snapshots now");
    const auto names = std::make_shared<std::vector<std::string>>();
    command.add_option("screens", *names, "Ids or names")->required();
    command.callback([names] {
        Remote remote;
        for (const std::string& name : *names) {
            const std::string id = remote.id_in("/screens?state=deleted", "deleted screen", name);
            remote.finish(remote.post("/screens/" + id + "/purge", Json::object()));
        }
    });
}

void add_fork(CLI::App& app) {
    CLI::App& command =
        *app.add_subcommand("fork", "Copy a screen with its open windows, and print the copy's id");
    const CLI::Option* screen = add_screen_argument(command);
    const Json body = Json::object();
    add_description(command, body);
    const CLI::Option* snapshot = command.add_option("--snapshot", "Copy this snapshot of it, by id or name");
    command.callback([=, body = body]() mutable {
        Remote remote;
        const std::string path = remote.screen_path(screen->as<std::string>());
        if (*snapshot) {
            body.set("snapshot_id",
                     remote.id_in(path + "/snapshots", "snapshot", snapshot->as<std::string>()));
        }
        fmt::print("{}\n", remote.finish(remote.post(path + "/fork", body))["screen_id"].as_string());
    });
}

void add_reset(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("reset", "Put a screen back to a snapshot, or to how it began");
    const CLI::Option* screen = add_screen_argument(command);
    const CLI::Option* snapshot = command.add_option("snapshot", "Its id or name");
    const CLI::Option* to_start = command.add_flag("--to-start")->description("To how the screen began");
    command.callback([=] {
        if (snapshot->count() + to_start->count() != 1) {
            throw CLI::ValidationError("Name a snapshot, or give --to-start.");
        }
        Remote remote;
        const std::string path = remote.screen_path(screen->as<std::string>());
        const Json id = *snapshot
                            ? Json(remote.id_in(path + "/snapshots", "snapshot", snapshot->as<std::string>()))
                            : Json();
        remote.finish(remote.post(path + "/reset", Json::object({{"snapshot_id", id}})));
    });
}

void add_snapshot(CLI::App& app) {
    CLI::App& group = *app.add_subcommand("snapshot", "A screen's snapshots")->require_subcommand(1);
    using Work = std::function<void(Remote&, const std::string& snapshots)>;
    const auto on_screen = [](CLI::App& command, const CLI::Option* screen, const Work& work) {
        command.callback([=] {
            Remote remote;
            work(remote, remote.screen_path(screen->as<std::string>()) + "/snapshots");
        });
    };

    CLI::App& create =
        *group.add_subcommand("create", "Save a screen as it is now, and print the snapshot's id");
    const Json body = Json::object();
    on_screen(create, add_screen_argument(create), [body](Remote& remote, const std::string& snapshots) {
        fmt::print("{}\n", remote.finish(remote.post(snapshots, body))["snapshot_id"].as_string());
    });
    add_field<std::string>(create, "name,--name", body, "name", "Any text");

    CLI::App& list = *group.add_subcommand("list", "List them, newest first");
    on_screen(list, add_screen_argument(list), [](Remote& remote, const std::string& snapshots) {
        print_saves(remote.list(snapshots + "?limit=100"));
    });

    CLI::App& remove = *group.add_subcommand("delete", "Delete one");
    const CLI::Option* screen = add_screen_argument(remove);
    const CLI::Option* snapshot = remove.add_option("snapshot", "Its id or name")->required();
    on_screen(remove, screen, [snapshot](Remote& remote, const std::string& snapshots) {
        remote.send(
            {"DELETE", snapshots + "/" + remote.id_in(snapshots, "snapshot", snapshot->as<std::string>())});
    });
}

void add_template(CLI::App& app) {
    CLI::App& group =
        *app.add_subcommand("template", "Saved screens to create new ones from")->require_subcommand(1);

    CLI::App& create = *group.add_subcommand("create", "Save a screen as a template, and print its id");
    const CLI::Option* screen = add_screen_argument(create);
    const Json body = Json::object();
    add_field<std::string>(create, "name,--name", body, "name", "The template's name")->required();
    create.callback([screen, body = body]() mutable {
        Remote remote;
        body.set("screen_id", remote.id_in("/screens", "screen", screen->as<std::string>()));
        fmt::print("{}\n", remote.finish(remote.post(all_templates, body))["template_id"].as_string());
    });

    group.add_subcommand("list", "List them, newest first")->callback([] {
        print_saves(Remote().list(fmt::format("{}?limit=100", all_templates)));
    });

    CLI::App& remove = *group.add_subcommand("delete", "Delete one. Its screens carry on");
    const CLI::Option* which = remove.add_option("template", "Its id or name")->required();
    remove.callback([which] {
        Remote remote;
        const std::string id = remote.id_in(all_templates, "template", which->as<std::string>());
        remote.send({"DELETE", fmt::format("{}/{}", all_templates, id)});
    });
}

}  // namespace

void add_save_commands(CLI::App& app) {
    add_power(app, "start", "Boot a stopped screen, or resume a paused one");
    add_stop(app);
    add_power(app, "restart", "Shut a screen down and boot it. A paused one loses its memory");
    add_power(app, "pause", "Write a screen's memory to disk, and free it");
    add_fork(app);
    add_reset(app);
    add_snapshot(app);
    add_template(app);
    add_purge(app);
}

}  // namespace screenhost::cli
