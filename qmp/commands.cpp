#include "qmp/commands.hpp"

namespace screenhost::qmp {
namespace {

Json tagged(const char* type, const Json& data) {
    return Json::object({{"type", type}, {"data", data}});
}

Json input_event_json(const InputEvent& event) {
    using Kind = InputEvent::Kind;
    if (event.kind == Kind::Key) {
        return tagged("key",
                      Json::object({{"key", tagged("qcode", event.name)}, {"down", event.value != 0}}));
    }
    if (event.kind == Kind::Button) {
        return tagged("btn", Json::object({{"button", event.name}, {"down", event.value != 0}}));
    }
    return tagged("abs", Json::object({{"axis", event.name}, {"value", event.value}}));
}

}  // namespace

void send_input(Session& session, std::span<const InputEvent> events, const Budget& budget) {
    session.execute("input-send-event", Json::object({{"events", Json::array_of(events, input_event_json)}}),
                    budget);
}

void select_pointer(Session& session, PointerDevice device, const Budget& budget) {
    for (const Json& mouse : session.execute("query-mice", Json::object(), budget).items()) {
        if (mouse["absolute"].as_bool() == (device == PointerDevice::Tablet)) {
            // QMP has no command of its own for choosing a mouse.
            const std::string line = "mouse_set " + std::to_string(mouse["index"].as_int());
            session.execute("human-monitor-command", Json::object({{"command-line", line}}), budget);
            return;
        }
    }
}

std::string add_fd(Session& session, int set, const Fd& file, const Budget& budget) {
    session.execute("add-fd", Json::object({{"fdset-id", set}}), budget, &file);
    return "/dev/fdset/" + std::to_string(set);
}

void remove_fds(Session& session, int set, const Budget& budget) {
    try {
        session.execute("remove-fd", Json::object({{"fdset-id", set}}), budget);
    } catch (const Error& error) {
        // QEMU refuses remove-fd only for a set that does not exist.
        if (!is_refusal(error)) {
            throw;
        }
    }
}

void screendump(Session& session, const std::string& filename, const Budget& budget) {
    session.execute("screendump", Json::object({{"filename", filename}}), budget);
}

void prepare_screendump(Session& session, const std::string& filename, const Budget& budget) {
    session.prepare("screendump", Json::object({{"filename", filename}}), budget);
}

void add_display_client(Session& session, const Fd& socket, const Budget& budget) {
    // The name is fixed, so that the socket replaces any descriptor that a failed attempt left in QEMU.
    const char* const name = "screenhost-display";
    session.execute("getfd", Json::object({{"fdname", name}}), budget, &socket);
    session.execute("add_client", Json::object({{"protocol", "@dbus-display"}, {"fdname", name}}), budget);
}

void system_powerdown(Session& session, const Budget& budget) {
    session.execute("system_powerdown", Json::object(), budget);
}

}  // namespace screenhost::qmp
