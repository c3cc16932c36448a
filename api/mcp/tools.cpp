#include "api/mcp/tools.hpp"

#include <fmt/format.h>

#include "api/cluster.hpp"
#include "api/schema.hpp"
#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "screens/actions/pending_input.hpp"

namespace screenhost {
std::span<const EmbeddedFile> mcp_files();
}

namespace screenhost::api::mcp {
namespace {

constexpr int file_piece_bytes = 65'536;
constexpr int output_bytes = 16'384;
/// Screenshots are sent as JPEG, since a PNG of a photograph can exceed some clients' 1 MB limit on a result.
constexpr const char* picture_format = "jpeg";

Json only(const Json& object, std::initializer_list<const char*> names) {
    Json part = Json::object();
    for (const char* name : names) {
        if (!object[name].is_null()) {
            part.set(name, object[name]);
        }
    }
    return part;
}

/// Returns an error's text for the model, with advice that refers to the MCP tools rather than to REST.
std::string advice_on(const Json& error) {
    const std::string code = error["code"].as_string();
    const Json next_step = manual()["next_steps"][code];
    const std::string message =
        code == "CONTROL_HELD"
            ? "A person has control of this screen. Call wait_for_control until they hand it back, then look."
            : error["message"].as_string();
    return fmt::format(
        "{}: {}{}{}{}", code, message, next_step.is_null() ? "" : " " + next_step.as_string(),
        error["outcome"] == "unknown" ? " It may have taken effect: look before you repeat it." : "",
        error["retryable"] == true ? " You can send the same call again shortly." : "");
}

class ToolRun {
public:
    ToolRun(InnerCalls& calls, const Json& arguments)
        : calls_(calls), given_(arguments), arguments_(arguments) {}

    Json run(const Json& tool) {
        static const std::map<std::string, void (ToolRun::*)()> work = {
            {"screens", &ToolRun::screens},     {"look", &ToolRun::look},
            {"tree", &ToolRun::tree},           {"act", &ToolRun::act},
            {"exec", &ToolRun::exec},           {"files", &ToolRun::files},
            {"view_link", &ToolRun::view_link}, {"wait_for_control", &ToolRun::wait_for_control}};
        try {
            // Check only the argument names and `action` here. The inner REST calls check the rest.
            refuse_unknown_fields(arguments_, tool["inputSchema"]["properties"]);
            check_request(arguments_["action"], tool["inputSchema"]["properties"]["action"]);
            (this->*work.at(tool["name"].as_string()))();
        } catch (const Refused& refused) {
            fail(refused.reply.json["error"]);
        } catch (const Error& error) {
            fail(error_json(error, ""));
        }
        return Json::object({{"content", content_}, {"isError", failed_}});
    }

private:
    void say(const std::string& text) { content_.push(Json::object({{"type", "text"}, {"text", text}})); }

    void fail(const Json& error) {
        say(advice_on(error));
        failed_ = true;
    }

    void show(const Json& shot) {
        say(only(shot, {"screenshot_id", "width", "height", "region", "windows", "marks"}).dump());
        content_.push(
            Json::object({{"type", "image"}, {"data", shot["data"]}, {"mimeType", shot["mime_type"]}}));
    }

    void show_tree(const Json& tree) {
        say(only(tree, {"screenshot_id", "windows", "truncated"}).dump() + "\n" + tree["text"].as_string() +
            (tree["truncated"].is_null()
                 ? ""
                 : "This is not all. Narrow it with query, or raise max_elements or budget_ms."));
    }

    /// Finds the screen that the `screen` argument names, or else the only screen.
    std::string screen_id() const {
        const std::optional<std::string> wanted = arguments_["screen"].text(100);
        if (wanted && is_id(*wanted, "scr")) {
            return *wanted;
        }
        const std::vector<std::string> ids = calls_.outer().cluster.find_screens(
            calls_.outer().pass.scope(), wanted ? std::optional(lower_case(*wanted)) : wanted);
        if (ids.size() != 1) {
            throw Error(Code::ScreenNotFound, wanted ? fmt::format("No screen is named '{}'.", *wanted)
                                              : ids.empty()
                                                  ? "There is no screen yet."
                                                  : "There are several screens, so 'screen' is required.");
        }
        return ids.front();
    }

    PathParameters on_screen() const { return {{"screen_id", screen_id()}}; }
    Json call(InnerCall inner) { return calls_.send(std::move(inner)).json; }

    void screens() {
        const auto brief = [](const Json& screen) {
            return only(screen, {"id", "name", "state", "os"})
                .set("person_has_control", screen["control"]["held"]);
        };
        const Field action = arguments_["action"];
        if (!action || action.is("list")) {
            const Json page = call({"listScreens", {}, Json::object({{"limit", 100}})});
            return say(Json::object({{"screens", Json::array_of(page["data"].items(), brief)},
                                     {"more", !page["next"].is_null()},
                                     {"secrets", call({"listSecrets"})["data"]}})
                           .dump());
        }
        if (action.is("delete")) {
            arguments_.require("screen");
            call({"deleteScreen", on_screen()});
            return say("It is being deleted.");
        }
        Json operation = call({"createScreen", {}, {}, only(given_, {"name", "image", "template_id"})});
        for (const Budget patience(25s); operation["done_at"].is_null() && patience.left() > 1s;) {
            operation = call({"getOperation",
                              {{"operation_id", operation["id"].as_string()}},
                              Json::object({{"wait_s", patience.left() / 1s}})});
        }
        operation["error"].is_null()
            ? say(brief(call({"getScreen", {{"screen_id", operation["screen_id"].as_string()}}})).dump())
            : fail(operation["error"]);
    }

    void look() {
        show(call({"getScreenshot", on_screen(),
                   only(given_, {"region", "marks", "windows", "settle"}).set("format", picture_format)}));
    }

    void tree() {
        show_tree(
            call({"getAccessibilityTree", on_screen(),
                  only(given_, {"window", "query", "max_elements", "budget_ms"}).set("format", "text")}));
    }

    void act() {
        const Json done = call({"runActions",
                                on_screen(),
                                {},
                                only(given_, {"actions", "screenshot_id", "tree", "expect"})
                                    .set("screenshot", arguments_["screenshot"].text(20).value_or("after"))
                                    .set("screenshot_options", Json::object({{"format", picture_format}}))
                                    .set("tree_options", Json::object({{"format", "text"}}))});
        for (const Json& result : done["results"].items()) {
            Json brief = only(result, {"type", "status", "value", "checked", "expanded", "screen_changed"});
            // Every input has a window, but a model needs to read only those that it has opened or arranged.
            const Json type = result["type"];
            if (result.has("window") && (type == "launch" || type == "focus" || type == "window")) {
                brief.set("window", result["window"]);
            }
            say(brief.dump());
            if (result.has("error")) {
                fail(result["error"].set("retryable", false));
                say("The actions with the status \"ok\" have run. Do not send those again.");
            }
            if (result.has("screenshot")) {
                show(result["screenshot"]);
            }
        }
        if (done.has("expectation")) {
            say(only(done, {"expectation"}).dump());
        }
        if (done["input_pending"] == true) {
            say(screens::input_pending_remark);
        }
        if (done["screenshot_unchanged"] == true) {
            say("The desktop looks as it did.");
        }
        if (!done["screenshot"].is_null()) {
            show(done["screenshot"]);
        }
        if (done.has("tree")) {
            done["tree"].is_null() ? say("The active window could not be read as text. Use look.")
                                   : show_tree(done["tree"]);
        }
    }

    Json start_or_follow_command() {
        const auto with_end_of_output = [](Json request) {
            return request.set("max_bytes", output_bytes).set("tail", true);
        };
        const std::optional<std::string> id = arguments_["exec_id"].text(40);
        if (!id) {
            return call(
                {"startExec",
                 on_screen(),
                 {},
                 with_end_of_output(only(given_, {"command", "cwd", "stdin", "timeout_s", "secrets"}))});
        }
        if (!is_id(*id, "ex")) {
            throw arguments_["exec_id"].error(Problem::Malformed, "must be that of an earlier call");
        }
        const PathParameters path{{"screen_id", screen_id()}, {"exec_id", *id}};
        return arguments_["kill"].boolean().value_or(false)
                   ? call({"killExec", path})
                   : call({"getExec", path, with_end_of_output(Json::object({{"wait_s", 25}}))});
    }

    void exec() {
        const Json command = start_or_follow_command();
        Json state = only(command, {"status", "exit_code", "signal"});
        say((command["status"] == "running" ? state.set("exec_id", command["id"]) : state).dump());
        for (const std::string stream : {"stdout", "stderr"}) {
            if (const std::int64_t total = command[stream + "_bytes"].as_int(); total > 0) {
                say(fmt::format("{}{}:\n{}", stream,
                                total > output_bytes ? fmt::format(" (the end of {} bytes)", total) : "",
                                command[stream].as_string()));
            }
        }
    }

    void files() {
        const Field action = arguments_.require("action");
        const bool base64 = arguments_["base64"].boolean().value_or(false);
        const Json query = only(given_, {"path"});
        if (action.is("list")) {
            const Json page = call({"listFiles", on_screen(), query});
            return say(page["data"].dump() +
                       (page["next"].is_null() ? "" : "\nThere are more. Use exec to search them."));
        }
        if (action.is("write")) {
            const std::string content = arguments_.require("content").any_text().value();
            const std::string bytes = base64 ? from_base64(content) : content;
            return say(
                call({.operation = "writeFile", .path = on_screen(), .query = query, .bytes = bytes}).dump());
        }
        read_file_piece(query, arguments_["offset"].large_integer(0).value_or(0), base64);
    }

    void read_file_piece(const Json& query, std::int64_t offset, bool base64) {
        const std::string id = screen_id();
        const screens::Mask secrets = calls_.outer().service.secrets.of(id);
        std::string bytes;
        try {
            const std::string range = fmt::format("bytes={}-{}", offset, offset + file_piece_bytes);
            bytes = calls_
                        .send({.operation = "readFile",
                               .path = {{"screen_id", id}},
                               .query = query,
                               .headers = {{"range", range}}})
                        .body;
        } catch (const Refused& refused) {
            // An empty file fails every Range request, even one from offset 0.
            return offset == 0 && refused.reply.json["error"]["details"]["field"] == "Range"
                       ? say("The file is empty.")
                       : throw;
        }
        const bool more = bytes.size() > file_piece_bytes;
        // Drop the extra byte that was read, and back up so as not to split a UTF-8 character.
        for (int left = 4; more && left > 0; --left) {
            const bool within = (static_cast<unsigned char>(bytes.back()) & 0xc0) == 0x80;
            bytes.pop_back();
            left = within ? left : 0;
        }
        if (!base64 && bytes != valid_utf8(bytes)) {
            throw invalid("base64", Problem::Required,
                          "The file is not UTF-8 text. Read it with 'base64': true.");
        }
        say(base64 ? to_base64(bytes)
                   : screens::masked(bytes, secrets, {.before = offset > 0, .after = more}));
        if (more) {
            say(fmt::format("There is more, from offset {}.", offset + std::ssize(bytes)));
        }
    }

    void view_link() { say(only(call({"createViewer", on_screen()}), {"url", "expires_at"}).dump()); }

    void wait_for_control() {
        const Json handover = call({"getHandover", on_screen(), only(given_, {"cursor"}).set("wait_s", 25)});
        const std::string again =
            fmt::format("Call wait_for_control again, with the cursor {}.", handover["cursor"].dump());
        const std::string look = "Call look or tree before you act: the desktop may have changed.";
        if (handover["status"] == "released") {
            say("A person took control, and has handed it back. " + look);
        } else if (handover["status"] == "lapsed") {
            say(fmt::format(
                "A person took control, but did not hand it back, so they may not have finished: {}. {}",
                handover["summary"].as_string(), look));
        } else if (handover["status"] == "held") {
            say("A person still has control. " + again);
        } else {
            say("Nobody has taken control yet. If you have asked a person to, keep waiting. " + again);
        }
    }

    InnerCalls& calls_;
    const Json& given_;
    const Field arguments_;
    Json content_ = Json::array();
    bool failed_ = false;
};

}  // namespace

const Json& manual() {
    static const Json file = Json::parse(mcp_files().front().bytes);
    return file;
}

std::optional<Json> call_tool(InnerCalls& calls, const std::string& name, const Json& arguments) {
    for (const Json& tool : manual()["tools"].items()) {
        if (tool["name"] == name) {
            return ToolRun(calls, arguments).run(tool);
        }
    }
    return std::nullopt;
}

}  // namespace screenhost::api::mcp
