#pragma once

#include <map>
#include <optional>
#include <set>

#include "common/error.hpp"
#include "common/shape.hpp"
#include "common/time.hpp"

// The rows of the database. The database numbers each table's rows in their order of creation, as `seq`.
namespace screenhost::store {

enum class Permission { Read, Control, Exec, Power, Network };

constexpr auto names_of(Permission /*tag*/) {
    return make_names("read", "control", "exec", "power", "network");
}

struct Key {
    std::int64_t seq = 0;
    std::string id;
    std::string name;
    std::string hash;
    std::set<Permission> permissions;
    /// The screens that the API key may use. If this is unset, it may use all screens.
    std::optional<std::set<std::string>> screen_ids;
    Time created_at;
    std::optional<Time> expires_at;
    std::optional<Time> revoked_at;
};

struct User {
    std::int64_t seq = 0;
    std::string id;
    std::string name;
    std::string password_hash;
    Time created_at;
};

/// A person's sign-in. Its id is the hash of the cookie's value.
struct Session {
    std::int64_t seq = 0;
    std::string id;
    std::string user_id;
    Time expires_at;
};

enum class ActorType { System, ApiKey, Person };

constexpr auto names_of(ActorType /*tag*/) {
    return make_names("system", "api_key", "person");
}

struct Actor {
    ActorType type = ActorType::System;
    /// The id of the API key or the person.
    std::string id;
    std::string name;
    bool operator==(const Actor&) const = default;
};

enum class State {
    Provisioning,
    Starting,
    Running,
    Stopping,
    Stopped,
    Paused,
    Restarting,
    Deleting,
    Failed,
    Deleted
};

constexpr auto names_of(State /*tag*/) {
    return make_names("provisioning", "starting", "running", "stopping", "stopped", "paused", "restarting",
                      "deleting", "failed", "deleted");
}

enum class Kind { Persistent, Disposable };

constexpr auto names_of(Kind /*tag*/) {
    return make_names("persistent", "disposable");
}

enum class Color { Green, Lime, Teal, Cyan, Blue, Indigo, Violet, Pink, Orange, Amber };

constexpr auto names_of(Color /*tag*/) {
    return make_names("green", "lime", "teal", "cyan", "blue", "indigo", "violet", "pink", "orange", "amber");
}

using Labels = std::map<std::string, std::string>;

/// A person's control of a screen.
struct Hold {
    Actor person;
    Time since;
    Time releases_at;
};

struct ScreenRow {
    std::int64_t seq = 0;
    std::string id;
    std::string name;
    Kind kind = Kind::Persistent;
    Color color = Color::Green;
    Labels labels;
    bool history_detail = true;
    std::string image;
    Shape shape;
    std::optional<std::string> template_id;
    /// The screen from which this screen was forked.
    std::optional<std::string> parent_id;
    State state = State::Provisioning;
    std::optional<std::string> state_reason;
    std::optional<std::string> operation_id;
    bool has_disk = false;
    int incarnation = 0;
    /// The guest's own id for its current boot. `incarnation` is the server's count of boots.
    std::string boot_id;
    /// Counts the input actions that have begun.
    std::int64_t input_seq = 0;
    std::optional<Hold> hold;
    /// The API keys that have seen the desktop since a person's last input. Unset until there is such input.
    std::optional<std::set<std::string>> keys_that_looked;
    /// The guest's clipboard may have text that a person put there.
    bool person_pasted = false;
    /// A secret has been typed on the screen, or given to one of its commands.
    bool has_secrets = false;
    Actor created_by;
    Time created_at;
    Time updated_at;
    std::optional<Time> last_action_at;
    std::optional<Time> ends_at;
    std::optional<Time> deleted_at;
};

enum class OperationKind {
    Create,
    Start,
    Stop,
    Restart,
    Delete,
    Convert,
    Restore,
    Pause,
    Reset,
    Fork,
    SaveSnapshot,
    SaveTemplate,
    SaveForFork,
    Purge
};

constexpr auto names_of(OperationKind /*tag*/) {
    return make_names("screen.create", "screen.start", "screen.stop", "screen.restart", "screen.delete",
                      "screen.convert", "screen.restore", "screen.pause", "screen.reset", "screen.fork",
                      "screen.snapshot", "template.create", "screen.save_for_fork", "screen.purge");
}

enum class OperationStatus { Running, Succeeded, Failed };

constexpr auto names_of(OperationStatus /*tag*/) {
    return make_names("running", "succeeded", "failed");
}

/// What an unfinished operation has to do next. A new server process resumes the operation from this step.
enum class Step {
    MakeDisk,
    FindSource,
    ReplaceDisk,
    DropMemory,
    AwaitBootTurn,
    Boot,
    SaveMemory,
    ShutDown,
    PowerOff,
    Save
};

constexpr auto names_of(Step /*tag*/) {
    return make_names("make_disk", "find_source", "replace_disk", "drop_memory", "await_boot_turn", "boot",
                      "save_memory", "shut_down", "power_off", "save");
}

struct Operation {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    OperationKind kind = OperationKind::Create;
    OperationStatus status = OperationStatus::Running;
    std::optional<Step> step;
    /// The save that the operation makes, or starts from.
    std::optional<std::string> save_id;
    /// Progress text to show to people. No server logic depends on it.
    std::optional<std::string> progress;
    std::optional<bool> from_memory;
    std::optional<std::string> notice;
    std::optional<Code> error_code;
    std::optional<std::string> error_message;
    Actor actor;
    std::string request_id;
    Time created_at;
    Time updated_at;
    std::optional<Time> done_at;

    /// Ends the operation: as failed if `error` is given, and otherwise as succeeded.
    void finish(Time now, const std::optional<Error>& error = {}) {
        status = error ? OperationStatus::Failed : OperationStatus::Succeeded;
        if (error) {
            error_code = error->code();
            error_message = error->what();
        }
        step.reset();
        progress.reset();
        done_at = updated_at = now;
    }

    bool operator==(const Operation&) const = default;
};

enum class SaveKind { Snapshot, Template };

constexpr auto names_of(SaveKind /*tag*/) {
    return make_names("snapshot", "template");
}

enum class SaveState { Saving, Ready, Deleting };

constexpr auto names_of(SaveState /*tag*/) {
    return make_names("saving", "ready", "deleting");
}

/// A snapshot or a template. The row is stored before the files are made, and erased after their removal.
struct SaveRow {
    std::int64_t seq = 0;
    std::string id;
    SaveKind kind = SaveKind::Snapshot;
    SaveState state = SaveState::Saving;
    std::string screen_id;
    std::optional<std::string> name;
    std::string image;
    Shape shape;
    bool with_memory = false;
    /// The screen had received a secret before it was saved.
    bool has_secrets = false;
    std::optional<std::int64_t> size_bytes;
    std::int64_t screens_started = 0;
    std::optional<Time> last_used_at;
    Time created_at;
    bool operator==(const SaveRow&) const = default;
};

/// A VM of the pool. The next server process removes the VM and its files, unless a screen has taken its id.
struct SpareRow {
    std::int64_t seq = 0;
    std::string id;
};

/// Bytes that need not be text.
struct Blob {
    std::string bytes;
};

struct SecretRow {
    std::int64_t seq = 0;
    /// The secret's name.
    std::string id;
    Blob sealed;
    /// The screens that get the secret. If this is unset, all screens do.
    std::optional<std::set<std::string>> screen_ids;
    Time updated_at;
};

struct CommandRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    int incarnation = 0;
    /// The start of the command line, if the screen's history keeps detail.
    std::optional<std::string> command;
    std::string status;
    std::optional<std::int64_t> exit_code;
    std::optional<std::string> signal;
    /// The guest killed one of the command's processes for lack of memory.
    bool out_of_memory = false;
    Time started_at;
    std::optional<Time> ended_at;
    std::optional<std::int64_t> duration_ms;
    /// Only the end of each stream is kept. These are the offsets in the streams where `out` and `err` begin.
    std::int64_t out_offset = 0;
    std::int64_t err_offset = 0;
    Blob out;
    Blob err;
    /// Only release 0.1.0 wrote this field. It holds a running command's secrets, encrypted.
    std::optional<Blob> secrets;
    /// The command's input stays open.
    bool interactive = false;
    bool on_terminal = false;
    /// For a terminal that a person has started, their id. Nobody else may read it or type in it.
    std::optional<std::string> private_to;
    /// The output may echo a person's keys, and so is never stored.
    bool person_typed = false;
};

enum class PortAccess { Token, Link };

constexpr auto names_of(PortAccess /*tag*/) {
    return make_names("token", "link");
}

/// A port of a guest that has a URL. Its secrets are stored as they are, because callers can read them again.
struct PortRow {
    std::int64_t seq = 0;
    /// The screen's id, a colon and the port.
    std::string id;
    std::string screen_id;
    int port = 0;
    PortAccess access = PortAccess::Token;
    std::string url_secret;
    std::string token_secret;
    Actor created_by;
    Time created_at;
};

struct ScreenshotRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    int incarnation = 0;
    std::int64_t input_seq = 0;
    std::string format;
    Size size;
    /// The coordinate space of actions that name this screenshot. For a zoom, that of the unzoomed picture.
    Size space;
    Size desktop;
    Time captured_at;
    std::optional<std::int64_t> saved_bytes;
    /// The earlier screenshot whose file this screenshot shares.
    std::optional<std::string> image_id;
    /// A later screenshot has taken over the file. That row now counts its bytes, and will remove it.
    bool passed_on = false;
};

struct HistoryRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    Time at;
    /// "call", or the name of an EventKind.
    std::string kind;
    std::optional<std::string> operation;
    Actor actor;
    std::optional<std::string> run;
    std::string summary;
    /// The parameters, as JSON text.
    std::optional<std::string> params;
    std::string result = "ok";
    std::optional<std::int64_t> duration_ms;
    std::optional<std::string> screenshot_id;
    std::optional<std::string> request_id;
};

struct IdempotencyRow {
    std::int64_t seq = 0;
    std::string id;
    std::string fingerprint;
    Time expires_at;
    std::optional<std::string> reply;
};

}  // namespace screenhost::store
