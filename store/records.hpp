#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "common/error.hpp"
#include "common/shape.hpp"
#include "common/time.hpp"

// The rows of the database. `seq` is their order of creation, which the database assigns.
namespace screenhost::store {

enum class Permission { Read, Control, Exec, Power };

constexpr auto names_of(Permission /*tag*/) {
    return make_names("read", "control", "exec", "power");
}

struct Key {
    std::int64_t seq = 0;
    std::string id;
    std::string name;
    std::string hash;
    std::set<Permission> permissions;
    /// Empty optional: every screen.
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
    /// Of the key or the person.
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
    /// The screen that it was forked from.
    std::optional<std::string> parent_id;
    State state = State::Provisioning;
    std::optional<std::string> state_reason;
    std::optional<std::string> operation_id;
    bool has_disk = false;
    int incarnation = 0;
    /// The guest's own name for the boot that `incarnation` counts.
    std::string boot_id;
    /// Input actions that have begun.
    std::int64_t input_seq = 0;
    std::optional<Hold> hold;
    /// The keys that have seen the desktop since a person's last input. Empty optional: there was none.
    std::optional<std::set<std::string>> keys_that_looked;
    /// The guest's clipboard may have text that a person put there.
    bool person_pasted = false;
    /// A secret has been typed on it, or given to one of its commands.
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

struct Operation {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    OperationKind kind = OperationKind::Create;
    OperationStatus status = OperationStatus::Running;
    /// The save that it makes, or starts from.
    std::optional<std::string> save_id;
    std::optional<std::string> progress;
    /// How it brought the screen up.
    std::optional<bool> from_memory;
    std::optional<std::string> notice;
    std::optional<Code> error_code;
    std::optional<std::string> error_message;
    Actor actor;
    std::string request_id;
    Time created_at;
    Time updated_at;
    std::optional<Time> done_at;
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

/// It is stored before its files are made, and erased after they are removed.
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
    /// Its screen had received a secret by then.
    bool has_secrets = false;
    std::optional<std::int64_t> size_bytes;
    std::int64_t screens_started = 0;
    std::optional<Time> last_used_at;
    Time created_at;
};

/// A VM that is no screen's. Unless a screen has taken its id, the next server removes what is left of it.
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
    /// Its name.
    std::string id;
    Blob sealed;
    /// Empty optional: every screen.
    std::optional<std::set<std::string>> screen_ids;
    Time updated_at;
};

struct CommandRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    int incarnation = 0;
    /// How it starts, where history keeps detail.
    std::optional<std::string> command;
    std::string status;
    std::optional<std::int64_t> exit_code;
    std::optional<std::string> signal;
    /// The guest killed one of its processes for lack of memory.
    bool out_of_memory = false;
    Time started_at;
    std::optional<Time> ended_at;
    std::optional<std::int64_t> duration_ms;
    /// Where the kept end of each stream begins.
    std::int64_t out_offset = 0;
    std::int64_t err_offset = 0;
    Blob out;
    Blob err;
    /// Those that it was given, sealed, until it ends.
    std::optional<Blob> secrets;
};

struct ScreenshotRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    int incarnation = 0;
    std::int64_t input_seq = 0;
    std::string format;
    Size size;
    /// The units of points that refer to it. For a zoom, those of the whole picture that it was cut from.
    Size space;
    Size desktop;
    Time captured_at;
    std::optional<std::int64_t> saved_bytes;
    /// The earlier screenshot whose file it shares.
    std::optional<std::string> image_id;
    /// A later one shares its file, and answers for that.
    bool passed_on = false;
};

struct HistoryRow {
    std::int64_t seq = 0;
    std::string id;
    std::string screen_id;
    Time at;
    std::string kind;
    std::optional<std::string> operation;
    Actor actor;
    std::optional<std::string> run;
    std::string summary;
    /// JSON text.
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
