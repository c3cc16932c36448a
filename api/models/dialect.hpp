#pragma once

#include "api/routes/action_reader.hpp"

// Translates the computer-use calls and results of Anthropic, OpenAI and Google. Each vendor's format is a
// Dialect. Unknown fields are ignored, since vendors and their libraries add their own.
namespace screenhost::api::models {

namespace action = screens::action;

/// A model's call, translated into screenhost's actions.
struct Plan {
    std::vector<screens::Action> actions;
    /// For each action, the keyboard keys as the model named them. Used in history.
    std::vector<std::string> keys;
    /// The size of the coordinate space that the points use, if it differs from the screenshot's size.
    std::optional<Size> space;
    /// A note for the model, if the actions succeed.
    std::string remark;
    /// A URL to open in the browser after the actions.
    std::optional<std::string> url;
    bool lists_apps = false;

    /// `type` is the action's name in our API.
    void add(const char* type, decltype(screens::Action::what) what, std::string key_names = "");
    void add_press(const std::string& names, const Field& from, int repeat = 1, Millis hold = 0ms);
    void add_keys(const std::string& names, const Field& from, bool down);
    void add_button(std::optional<Point> at, bool down);
    /// Adds an action that types the text, or pastes it if it is too long to type. Skips empty text.
    void add_typing(const Field& text);
    /// Adds a wait. One too long for a single call is shortened, and `remark` tells the model so.
    void add_wait(double seconds);
    bool zooms() const { return !actions.empty() && actions.front().type == "zoom"; }
};

struct Outcome {
    std::optional<std::string> failure;
    std::string remark;
    std::optional<Point> cursor;
    std::optional<std::vector<std::string>> apps;
    /// The URL of the browser's page. Set only if Dialect::wants_url() is true.
    std::string url;
};

struct Image {
    std::string mime_type;
    /// A placeholder that write_images() later replaces with the image's base64.
    std::string data;
};

/// When a call's result includes a screenshot.
enum class Showing { Never, OnSuccess, Always };

/// Reads one computer-use call and writes its result, in one vendor's format. The constructor throws if the
/// call is not in that format, since no valid result could then be built.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// Returns the vendor's safety check, if any, which a person must confirm before the call runs.
    virtual std::optional<std::string> safety_check() const { return std::nullopt; }
    /// Translates the call. `picture` is the screenshot's size. A model's mistake throws INVALID_ARGUMENT.
    virtual Plan plan(Size picture) const = 0;
    virtual Showing showing() const { return Showing::Always; }
    virtual bool wants_url() const { return false; }
    /// Whether the vendor's result format can report a failure.
    virtual bool carries_failures() const { return true; }

    /// Returns the result without its screenshot, which attach() adds.
    virtual Json result(const Outcome& outcome) const = 0;
    virtual void attach(Json& result, const Image& image) const = 0;
};

/// The results so far of a model's turn, which is one response of the model with any number of calls.
struct Turn {
    struct Answer {
        Json result;
        /// Set if the call failed and the vendor's result format cannot report that.
        std::optional<std::string> failure;
    };

    std::function<Answer(const Json& call)> run;
    Json results = Json::array();
    /// One sentence for each call that has failed or has not been run.
    Json failures = Json::array();
};

struct Vendor {
    std::string_view name;
    /// The operationId of the route that runs one call.
    std::string_view operation;
    std::unique_ptr<Dialect> (*read)(const Json& call);
    /// Whether an item of a turn is a computer-use call, and not text or the call of another tool.
    bool (*is_call)(const Json& item);
    /// Runs or skips a call, and adds its result. Vendors differ on whether calls after a failure still run.
    void (*answer)(const Json& call, Turn& turn);
    /// Optional. Called after the turn's last call, to append any closing message.
    void (*finish)(Turn& turn) = nullptr;
};

extern const Vendor anthropic;
extern const Vendor openai;
extern const Vendor gemini;
inline const std::array vendors{&anthropic, &openai, &gemini};

/// Returns the points that a vendor's call aimed at, for its history row. Returns null for other operations.
Json vendor_call_json(const std::optional<std::string>& operation, const Json& call);

// Helper functions that the dialects share.

template <typename OneDialect>
std::unique_ptr<Dialect> make_dialect(const Json& call) {
    return std::make_unique<OneDialect>(call);
}

/// Reads modifier keys, by any vendor's names for them.
qmp::Chord modifiers_in(const std::vector<std::string>& keys, const Field& from);
/// Joins a list of key names into a chord, such as "ctrl+s".
std::string chord_of(const std::vector<std::string>& keys);
std::vector<std::string> texts_in(const Field& list);
/// Reads "up", "down", "left" or "right" as a unit vector.
Point direction_of(const Field& field);
/// Returns the click that a name such as "double_click" stands for, with its position unset.
std::optional<action::Click> click_named(const std::string& name);
Error unknown_action(const Field& name, const std::string& known);

}  // namespace screenhost::api::models
