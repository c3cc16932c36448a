#pragma once

#include <deque>
#include <memory>
#include <variant>

#include <dbus/dbus.h>

#include "guest/core/lane.hpp"

namespace screenhost::guest::atspi {

/// Names an object by its application's bus name and its object path.
struct Ref {
    std::string app;
    std::string path;

    std::string handle() const { return app + " " + path; }
    static Ref of(const std::string& handle);
};

/// Reads a reply's values in order. A value of an unexpected type reads as empty.
class Values {
public:
    /// The reply is null if the call failed.
    explicit Values(DBusMessage* reply);

    bool more() { return type() != DBUS_TYPE_INVALID; }
    std::string_view text();
    /// Reads any 32-bit number, or a boolean.
    std::int32_t number();
    double real();
    /// Enters an array, a struct or a variant.
    Values inner();
    Ref ref();
    void skip();

private:
    Values() = default;
    int type() { return valid_ ? dbus_message_iter_get_arg_type(&at_) : DBUS_TYPE_INVALID; }
    DBusBasicValue basic(std::initializer_list<int> types);

    DBusMessageIter at_{};
    bool valid_ = false;
};

/// An argument of a D-Bus call. A double is wrapped in a D-Bus variant, as it is only used to set a property.
using Argument = std::variant<std::string, std::int32_t, std::uint32_t, double>;

/// One thread's connection to the session's accessibility bus. Calls are pipelined, since waiting for each
/// round trip would take longer than the applications need to answer.
class Bus {
public:
    using Then = std::function<void(Values)>;

    /// Starts a new request: drops any calls left over from the previous one, and connects if necessary.
    void begin();
    /// Queues a call. An `interface` without a dot gets the prefix "org.a11y.atspi.". `then` runs within
    /// finish(), and may queue more calls.
    void ask(const Ref& to, const std::string& interface, const char* method, std::vector<Argument> arguments,
             Then then);
    void get(const Ref& from, const std::string& interface, const char* property, const Then& then);
    /// Sends the queued calls and handles their answers. At the deadline, it drops the unanswered calls and
    /// returns false.
    bool finish(Instant deadline);

    /// Makes later calls to the application bypass the bus daemon, if the application offers a direct
    /// connection. Asking for that connection also makes the application maintain its cache of objects.
    /// Returns false if the application does not answer.
    bool go_direct(const std::string& app, Instant deadline);

private:
    struct Close {
        void operator()(DBusConnection* connection) const;
    };
    struct Question {
        Ref to;
        std::string interface;
        const char* method;
        std::vector<Argument> arguments;
        Then then;
    };
    struct Line {
        std::unique_ptr<DBusConnection, Close> connection;
        std::deque<Question> unsent;
        std::map<dbus_uint32_t, Then> waiting;

        bool is_open() const { return connection && dbus_connection_get_is_connected(connection.get()) != 0; }
        bool is_busy() const { return !unsent.empty() || !waiting.empty(); }
        void send(Question question);
        void exchange(Instant deadline);
    };

    void drop_calls();

    Line shared_;
    /// Direct connections, by application. A Line with a null connection means the application offers none.
    std::map<std::string, Line> direct_;
};

}  // namespace screenhost::guest::atspi
