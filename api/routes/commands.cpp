#include <fmt/format.h>

#include "api/routes/common.hpp"
#include "api/streams/conversations.hpp"
#include "screens/commands/command_input.hpp"
#include "screens/commands/variables.hpp"

namespace screenhost::api {
namespace {

// The limits of `stdin` as text and as binary. The binary limit still fits in a request body as base64.
constexpr std::size_t max_text_input = 65'536;
constexpr std::size_t max_binary_input = 2 << 20;

bool wants_base64(const Field& fields) {
    return fields["encoding"].is("base64");
}

Json command_json(const screens::CommandView& view, bool as_base64 = false) {
    const auto encoded = [&](const std::string& bytes) {
        return as_base64 ? Json(to_base64(bytes)) : Json(bytes);
    };
    const store::CommandRow& row = view.row;
    return Json::object({{"id", row.id},
                         {"screen_id", row.screen_id},
                         {"command", row.command},
                         {"status", row.status},
                         {"exit_code", row.exit_code},
                         {"signal", row.signal},
                         {"out_of_memory", row.out_of_memory},
                         {"started_at", time_json(row.started_at)},
                         {"ended_at", time_json(row.ended_at)},
                         {"duration_ms", row.duration_ms},
                         {"stdout", encoded(view.out.bytes)},
                         {"stderr", encoded(view.err.bytes)},
                         {"stdout_bytes", view.out.total},
                         {"stderr_bytes", view.err.total},
                         {"stdout_next", view.out.next},
                         {"stderr_next", view.err.next},
                         {"output_dropped", view.out.dropped || view.err.dropped},
                         {"incarnation", row.incarnation},
                         {"tty", row.on_terminal},
                         {"stdin_open", row.interactive},
                         {"private_to", row.private_to}});
}

screens::CommandQuery read_command_query(const Field& fields, Seconds usual_wait) {
    screens::OutputWindow window;
    window.max_bytes = fields["max_bytes"].integer().value_or(window.max_bytes);
    window.tail = fields["tail"].boolean().value_or(false);
    return {.wait = wait_of(fields, usual_wait), .out = window, .err = window};
}

std::string read_input(const Field& field, bool is_base64) {
    if (!is_base64) {
        return field.any_text(max_text_input).value_or("");
    }
    const std::string text = field.text().value_or("");
    std::string bytes;
    try {
        bytes = from_base64(text);
    } catch (const Error&) {
        throw field.error(Problem::Malformed, "must be base64, as 'encoding' says");
    }
    if (bytes.size() > max_binary_input) {
        throw field.error(Problem::TooLong, "can be 2 MiB at most. Upload more as a file");
    }
    return bytes;
}

bool is_users_shell(const machine::CommandSpec& spec) {
    return spec.terminal && spec.command.empty() && spec.argv.empty();
}

machine::CommandSpec read_command(const Field& body) {
    machine::CommandSpec spec;
    const Field command = body["command"];
    spec.command = command.text().value_or("");
    for (const Field& argument : body["argv"].list()) {
        spec.argv.push_back(argument.text().value());
    }
    if (const Field tty = body["tty"]) {
        spec.terminal = Size{tty["cols"].integer().value_or(80), tty["rows"].integer().value_or(24)};
    }
    spec.interactive = spec.terminal || body["stdin_open"].boolean().value_or(false);
    if (spec.command.empty() == spec.argv.empty() && !is_users_shell(spec)) {
        throw spec.argv.empty() ? command.error(Problem::Required, "or 'argv' is required")
                                : command.error(Problem::Conflict, "and 'argv' cannot both be given");
    }
    spec.cwd = body["cwd"].text().value_or("");
    for (const auto& [name, value] : body["env"].entries()) {
        if (!screens::is_variable_name(name)) {
            throw value.error(Problem::Malformed,
                              "must be named with letters, digits and '_', and not start with a digit");
        }
        spec.env[name] = value.text().value();
    }
    spec.input = read_input(body["stdin"], wants_base64(body));
    spec.timeout = body["timeout_s"].seconds().value_or(spec.terminal ? 0s : spec.timeout);
    return spec;
}

/// Returns the reply of a call that has acted on a command, and keeps it for an interruption or a repeat.
Json outcome_json(Call& call, screens::CommandView view, bool as_base64) {
    // Output stays readable while a person has control, so an interrupted call can still get the whole reply.
    call.receipt = command_json(view, as_base64);
    if (view.row.person_typed) {
        // The reply for a repeat goes into the database, and the output has the echo of the person's keys.
        view.out.bytes = view.err.bytes = "";
        view.out.dropped = true;
        call.stored_reply = command_json(view, as_base64);
    }
    return *call.receipt;
}

Reply start_exec(Call& call) {
    const machine::CommandSpec spec = read_command(call.body);
    const screens::CommandQuery query = read_command_query(call.body, is_users_shell(spec) ? 0s : 25s);
    const screens::WithSecrets with_secrets =
        call.body["secrets"].boolean().value_or(true) ? screens::WithSecrets::Yes : screens::WithSecrets::No;
    // Check stdin for this server's API keys. The earlier check of the whole body cannot see through base64.
    call.service.credentials.refuse_own_keys(spec.input);
    if (is_users_shell(spec)) {
        call.summarize("open a terminal");
    } else {
        call.summarize("run a command", fmt::format("run {}{}", spec.command, fmt::join(spec.argv, " ")));
    }
    const screens::CommandView view = call.service.commands.start(call.pass, spec, with_secrets, query);
    Reply reply =
        json_reply(outcome_json(call, view, wants_base64(call.body)), view.row.ended_at ? 200 : 202);
    if (!view.row.ended_at) {
        reply.headers["Location"] = fmt::format("/v1/screens/{}/exec/{}", view.row.screen_id, view.row.id);
    }
    return reply;
}

Reply get_exec(Call& call) {
    screens::CommandQuery query = read_command_query(call.query, 0s);
    query.until = call.query["until"].choice<screens::Until>().value_or(query.until);
    query.out.from = call.query["stdout_from"].large_integer().value_or(0);
    query.err.from = call.query["stderr_from"].large_integer().value_or(0);
    return json_reply(command_json(call.service.commands.read(call.pass, call.path.at("exec_id"), query),
                                   wants_base64(call.query)));
}

Reply list_execs(Call& call) {
    const Json running = Json::array_of(call.service.commands.list_running(call.pass),
                                        [](const screens::CommandView& view) { return command_json(view); });
    return list_reply(running);
}

Reply kill_exec(Call& call) {
    const machine::Signal signal =
        call.body["signal"].choice<machine::Signal>().value_or(machine::Signal::Term);
    call.summarize(fmt::format("send {} to {}", name_of(signal), clip(call.path.at("exec_id"), 30)));
    return json_reply(
        outcome_json(call, call.service.commands.kill(call.pass, call.path.at("exec_id"), signal), false));
}

Reply write_stdin(Call& call) {
    const std::string& id = call.path.at("exec_id");
    const std::string data = read_input(call.body["data"], wants_base64(call.body));
    const bool closes = call.body["close"].boolean().value_or(false);
    call.service.credentials.refuse_own_keys(data);
    call.summarize(fmt::format("send {} bytes to {}", data.size(), clip(id, 30)));
    screens::write_input(call.service.context, call.pass, *call.service.commands.find(call.pass.screen(), id),
                         data, closes ? screens::EndInput::Yes : screens::EndInput::No);
    call.receipt = Json::object({{"written_bytes", data.size()}, {"closed", closes}});
    return json_reply(*call.receipt);
}

Reply stream_exec(Call& call) {
    const std::string& id = call.path.at("exec_id");
    call.summarize("attach to " + clip(id, 30));
    std::shared_ptr<screens::TrackedCommand> command = call.service.commands.find(call.pass.screen(), id);
    require_websocket(call.request);
    const std::uint64_t out_from = call.query["stdout_from"].large_integer().value_or(0);
    auto stream = std::make_unique<screens::CommandStream>(
        call.service.context, call.service.gate, call.pass, std::move(command), out_from,
        call.query["stderr_from"].large_integer().value_or(0));
    return {.status = 101,
            .conversation = converse_with_command(std::move(stream), out_from, call.pass.request_id())};
}

}  // namespace

Handlers command_handlers() {
    return {{"startExec", start_exec}, {"listExecs", list_execs},   {"getExec", get_exec},
            {"killExec", kill_exec},   {"writeStdin", write_stdin}, {"streamExec", stream_exec}};
}

}  // namespace screenhost::api
