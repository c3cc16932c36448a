#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/client/arguments.hpp"
#include "cli/client/table.hpp"
#include "cli/commands.hpp"
#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "common/text.hpp"

namespace screenhost::cli {
namespace {

void add_ls(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("ls", "List screens");
    const CLI::Option* deleted =
        command.add_flag("--deleted")->description("List the deleted ones whose disks are kept");
    command.callback([deleted] {
        const std::string filter = deleted->as<bool>() ? "&state=deleted" : "";
        Rows rows{{"ID", "NAME", "STATE", "KIND", "DESKTOP", "LABELS"}};
        for (const Json& screen : Remote().list("/screens?limit=100" + filter)) {
            std::vector<std::string> labels;
            for (const auto& [key, value] : screen["labels"].members()) {
                labels.push_back(key + ":" + value.as_string());
            }
            rows.push_back({screen["id"].as_string(), screen["name"].as_string(), screen["state"].as_string(),
                            screen["kind"].as_string(),
                            fmt::format("{}x{}", screen["desktop"]["width"].as_int(),
                                        screen["desktop"]["height"].as_int()),
                            fmt::to_string(fmt::join(labels, " "))});
        }
        print_table(rows);
    });
}

void add_create(CLI::App& app) {
    CLI::App& command =
        *app.add_subcommand("create", "Create a screen, wait until it runs, and print its id");
    const Json body = Json::object({{"resources", Json::object()}});
    add_description(command, body);
    add_field<std::string>(command, "--image", body, "image", "The image to start from");
    const CLI::Option* from = command.add_option("--template", "The template to start from, by id or name");
    add_field<std::string>(command, "--desktop", body, "desktop", "Such as 1280x720");
    add_field<std::string>(command, "--egress", body, "egress", "internet or none");
    add_field<int>(command, "--vcpu", body["resources"], "vcpu", "Processors");
    add_field<int>(command, "--memory-mb", body["resources"], "memory_mb", "Memory");
    add_field<int>(command, "--disk-gb", body["resources"], "disk_gb", "Disk");
    command.callback([from, body = body]() mutable {
        Remote remote;
        if (*from) {
            body.set("template_id", remote.id_in("/templates", "template", from->as<std::string>()));
        }
        fmt::print("{}\n", remote.finish(remote.post("/screens", body))["screen_id"].as_string());
    });
}

void delete_screen(Remote& remote, const std::string& id_or_name) {
    remote.finish(remote.send({"DELETE", remote.screen_path(id_or_name)}).json());
}

void add_shot(CLI::App& app) {
    CLI::App& command = add_screen_command(app, "shot", "Save a screenshot");
    const CLI::Option* file =
        command.add_option("file,-o,--output", "A .png, .jpg or .webp file, or - for stdout")
            ->default_str("screenshot.png");
    const Json query = Json::object();
    add_field<std::string>(command, "--size", query, "size", "WIDTHxHEIGHT, or full");
    add_field<std::string>(command, "--region", query, "region", "Zoom in on x0,y0,x1,y1");
    const CLI::Option* settle =
        command.add_flag("--settle")->description("First wait until the desktop is still");
    on_screen(command, [=](Remote& remote, const std::string& screen) {
        const std::filesystem::path target = file->as<std::string>();
        const std::string extension = lower_case(target.extension().string());
        std::string path = fmt::format("/screenshot/image?settle={}&format={}", settle->as<bool>(),
                                       percent_encode(extension.empty() ? "png" : extension.substr(1)));
        for (const auto& [name, value] : query.members()) {
            path += "&" + name + "=" + percent_encode(value.as_string());
        }
        const HttpReply reply = remote.send({"GET", screen + path});
        write_all(
            target == "-" ? Fd(::dup(STDOUT_FILENO)) : open_file(target, O_WRONLY | O_CREAT | O_TRUNC, 0666),
            reply.body);
    });
}

void act_on(const CLI::App& command, const std::string& action, const Json& body) {
    Remote remote;
    const Json reply = remote.post(remote.screen_path(screen_of(command)) + action, body);
    if (reply["input_pending"] == true) {
        std::cerr << "screenhost: the desktop has the input, but the application has not handled it yet\n";
    }
    const Json result = reply["results"].at(0);
    if (result["status"] != "ok") {
        const std::string typed = result.has("typed_chars")
                                      ? fmt::format(" {} characters went in.", result["typed_chars"].as_int())
                                      : "";
        throw Error(Code::OutcomeUnknown, result["error"]["message"].as_string() + typed);
    }
}

void add_click(CLI::App& app) {
    CLI::App& command = add_screen_command(app, "click", "Click at a point of a default screenshot");
    const Json body = Json::object();
    add_field<double>(command, "x", body, "x", "From the left")->required();
    add_field<double>(command, "y", body, "y", "From the top")->required();
    add_field<std::string>(command, "--button", body, "button", "left, right, middle, back or forward");
    add_field<int>(command, "--count", body, "count", "2 for a double click");
    command.callback([body, &command] { act_on(command, "/click", body); });
}

void add_type(CLI::App& app) {
    CLI::App& command = add_screen_command(app, "type", "Type text");
    const CLI::Option* text =
        command.add_option("text", "After -- if it starts with a hyphen; by default stdin");
    const CLI::Option* enter = command.add_flag("--enter")->description("Press Enter afterwards");
    const CLI::Option* paste = command.add_flag("--paste")->description("Paste it instead");
    command.callback([=, &command] {
        const std::string given = text->count() > 0
                                      ? text->results().front()
                                      : std::string(without_bom(read_all(Fd(::dup(STDIN_FILENO)))));
        if (valid_utf8(given) != given) {
            throw Error(Code::InvalidArgument, "The text is not UTF-8. Convert it with iconv.");
        }
        act_on(command, "/type",
               Json::object({{"text", given},
                             {"enter", enter->as<bool>()},
                             {"via", paste->as<bool>() ? "paste" : "keys"}}));
    });
}

void add_view(CLI::App& app) {
    CLI::App& command =
        add_screen_command(app, "view", "Print a view-only link, which opens once within 60 seconds");
    on_screen(command, [](Remote& remote, const std::string& screen) {
        fmt::print("{}\n", remote.post(screen + "/viewer", Json::object())["url"].as_string());
    });
}

}  // namespace

void add_screen_commands(CLI::App& app) {
    add_ls(app);
    add_create(app);
    add_shot(app);
    add_click(app);
    add_type(app);
    add_view(app);
    add_each_screen_command(app, "rm", "Delete screens", delete_screen);
}

}  // namespace screenhost::cli
