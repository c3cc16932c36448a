#include "guest/desktop/atspi/bus.hpp"

#include <algorithm>

#include "guest/desktop/atspi/terms.hpp"

namespace screenhost::guest::atspi {
namespace {

using Message = std::unique_ptr<DBusMessage, decltype(&dbus_message_unref)>;

/// The most unanswered calls on one connection. This limits the backlog that builds up in a hung application.
constexpr std::size_t max_in_flight = 128;
constexpr int launcher_patience_ms = 5000;

struct Append {
    DBusMessageIter* to;

    void operator()(const std::string& text) const {
        const char* bytes = text.c_str();
        dbus_message_iter_append_basic(to, DBUS_TYPE_STRING, &bytes);
    }
    void operator()(std::int32_t number) const {
        dbus_message_iter_append_basic(to, DBUS_TYPE_INT32, &number);
    }
    void operator()(std::uint32_t number) const {
        dbus_message_iter_append_basic(to, DBUS_TYPE_UINT32, &number);
    }
    void operator()(double number) const {
        DBusMessageIter variant{};
        dbus_message_iter_open_container(to, DBUS_TYPE_VARIANT, "d", &variant);
        dbus_message_iter_append_basic(&variant, DBUS_TYPE_DOUBLE, &number);
        dbus_message_iter_close_container(to, &variant);
    }
};

}  // namespace

Ref Ref::of(const std::string& handle) {
    const std::size_t space = handle.find(' ');
    return {handle.substr(0, space), handle.substr(space + 1)};
}

Values::Values(DBusMessage* reply) : valid_(reply != nullptr && dbus_message_iter_init(reply, &at_) != 0) {}

void Values::skip() {
    if (valid_) {
        dbus_message_iter_next(&at_);
    }
}

DBusBasicValue Values::basic(std::initializer_list<int> types) {
    DBusBasicValue value{};
    if (std::find(types.begin(), types.end(), type()) != types.end()) {
        dbus_message_iter_get_basic(&at_, &value);
    }
    skip();
    return value;
}

std::string_view Values::text() {
    const char* text = basic({DBUS_TYPE_STRING, DBUS_TYPE_OBJECT_PATH}).str;
    return text != nullptr ? text : "";
}

std::int32_t Values::number() {
    return basic({DBUS_TYPE_INT32, DBUS_TYPE_UINT32, DBUS_TYPE_BOOLEAN}).i32;
}

double Values::real() {
    return basic({DBUS_TYPE_DOUBLE}).dbl;
}

Values Values::inner() {
    Values inner;
    inner.valid_ = dbus_type_is_container(type()) != 0;
    if (inner.valid_) {
        dbus_message_iter_recurse(&at_, &inner.at_);
    }
    skip();
    return inner;
}

Ref Values::ref() {
    Values pair = inner();
    return {std::string(pair.text()), std::string(pair.text())};
}

void Bus::Close::operator()(DBusConnection* connection) const {
    dbus_connection_close(connection);
    dbus_connection_unref(connection);
}

void Bus::Line::send(Question question) {
    // Validate the names first, since libdbus aborts the process on a malformed one.
    if (!is_open() || dbus_validate_bus_name(question.to.app.c_str(), nullptr) == 0 ||
        dbus_validate_path(question.to.path.c_str(), nullptr) == 0) {
        return question.then(Values(nullptr));
    }
    const Message call(dbus_message_new_method_call(question.to.app.c_str(), question.to.path.c_str(),
                                                    question.interface.c_str(), question.method),
                       dbus_message_unref);
    DBusMessageIter end{};
    dbus_message_iter_init_append(call.get(), &end);
    for (const Argument& argument : question.arguments) {
        std::visit(Append{&end}, argument);
    }
    dbus_uint32_t serial = 0;
    dbus_connection_send(connection.get(), call.get(), &serial);
    waiting[serial] = std::move(question.then);
}

void Bus::Line::exchange(Instant deadline) {
    while (!unsent.empty() && waiting.size() < max_in_flight) {
        Question next = std::move(unsent.front());
        unsent.pop_front();
        send(std::move(next));
    }
    if (waiting.empty()) {
        return;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now());
    dbus_connection_read_write(connection.get(), std::max(0, static_cast<int>(left.count())));
    while (const Message reply{dbus_connection_pop_message(connection.get()), dbus_message_unref}) {
        if (auto call = waiting.extract(dbus_message_get_reply_serial(reply.get()))) {
            const bool failed = dbus_message_get_type(reply.get()) != DBUS_MESSAGE_TYPE_METHOD_RETURN;
            call.mapped()(Values(failed ? nullptr : reply.get()));
        }
    }
    if (!is_open()) {
        for (const auto& [serial, then] : std::exchange(waiting, {})) {
            then(Values(nullptr));
        }
    }
}

void Bus::begin() {
    drop_calls();
    std::erase_if(direct_, [](const auto& entry) {
        const Line& line = entry.second;
        // Read before checking the connection, since libdbus notices a disconnect only when it reads.
        return !line.connection || dbus_connection_read_write(line.connection.get(), 0) == 0 ||
               !line.is_open();
    });
    if (shared_.is_open() && dbus_connection_read_write(shared_.connection.get(), 0) != 0 &&
        shared_.is_open()) {
        return;
    }
    direct_.clear();
    shared_.connection.reset();
    if (const std::unique_ptr<DBusConnection, Close> session{
            dbus_bus_get_private(DBUS_BUS_SESSION, nullptr)}) {
        dbus_connection_set_exit_on_disconnect(session.get(), 0);
        const Message call(
            dbus_message_new_method_call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress"),
            dbus_message_unref);
        const Message reply(dbus_connection_send_with_reply_and_block(session.get(), call.get(),
                                                                      launcher_patience_ms, nullptr),
                            dbus_message_unref);
        shared_.connection.reset(
            dbus_connection_open_private(std::string(Values(reply.get()).text()).c_str(), nullptr));
    }
    if (!shared_.connection || dbus_bus_register(shared_.connection.get(), nullptr) == 0) {
        shared_.connection.reset();
        throw wire::Refusal(
            wire::Fault::Unsupported,
            "The guest's desktop has no accessibility bus. Install at-spi2-core in its image.");
    }
}

void Bus::ask(const Ref& to, const std::string& interface, const char* method,
              std::vector<Argument> arguments, Then then) {
    const auto direct = direct_.find(to.app);
    Line& line = direct != direct_.end() && direct->second.connection ? direct->second : shared_;
    line.unsent.push_back(
        {to, interface.find('.') == std::string::npos ? interface_prefix + interface : interface, method,
         std::move(arguments), std::move(then)});
}

void Bus::get(const Ref& from, const std::string& interface, const char* property, const Then& then) {
    ask(from, DBUS_INTERFACE_PROPERTIES, "Get", {interface_prefix + interface, property},
        [then](Values reply) { then(reply.inner()); });
}

bool Bus::finish(Instant deadline) {
    while (true) {
        // Serve direct connections first, since another application may be delaying the shared connection.
        const auto direct = std::find_if(direct_.begin(), direct_.end(),
                                         [](const auto& entry) { return entry.second.is_busy(); });
        Line& line = direct != direct_.end() ? direct->second : shared_;
        if (!line.is_busy()) {
            return true;
        }
        if (now() >= deadline) {
            drop_calls();
            return false;
        }
        line.exchange(deadline);
    }
}

void Bus::drop_calls() {
    const auto drop = [](Line& line) {
        line.unsent.clear();
        line.waiting.clear();
    };
    drop(shared_);
    for (auto& [app, line] : direct_) {
        drop(line);
    }
}

bool Bus::go_direct(const std::string& app, Instant deadline) {
    if (direct_.contains(app)) {
        ask({app, root_path}, "Accessible", "GetRole", {}, [](Values) {});
    } else {
        ask({app, root_path}, "Application", "GetApplicationBusAddress", {}, [this, app](Values reply) {
            const std::string address(reply.text());
            direct_[app].connection.reset(address.starts_with("unix:")
                                              ? dbus_connection_open_private(address.c_str(), nullptr)
                                              : nullptr);
        });
    }
    return finish(deadline);
}

}  // namespace screenhost::guest::atspi
