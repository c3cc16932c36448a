#pragma once

#include "api/routes/action_reader.hpp"

// The computer-use calls and results of Anthropic, OpenAI and Google. Fields that a dialect does not know are
// ignored, since vendors and their libraries add some.
namespace screenhost::api::models {

namespace action = screens::action;

/// What a model's call asks for, as our actions.
struct Plan {
    std::vector<screens::Action> actions;
    /// The key names of each action as the model wrote them, for history.
    std::vector<std::string> keys;
    /// The size that the points are in, if that is not the screenshot's.
    std::optional<Size> space;
    /// A note for the model, if the actions succeed.
    std::string remark;
    /// The browser opens this after the actions.
    std::optional<std::string> url;
    bool lists_apps = false;

    /// `type` is the action's name in our API.
    void add(const char* type, decltype(screens::Action::what) what, std::string key_names = "");
    void add_press(const std::string& names, const Field& from, int repeat = 1, Millis hold = 0ms);
    void add_keys(const std::string& names, const Field& from, bool down);
    void add_button(std::optional<Point> at, bool down);
    /// Pastes a text that is too long to be typed, and adds nothing for an empty one.
    void add_typing(const Field& text);
    /// Cuts a long wait to what fits in a call, and says so in the remark.
    void add_wait(double seconds);
    bool zooms() const { return !actions.empty() && actions.front().type == "zoom"; }
};

struct Outcome {
    std::optional<std::string> failure;
    std::string remark;
    std::optional<Point> cursor;
    std::optional<std::vector<std::string>> apps;
    /// The address of the browser's page, for a dialect that wants it.
    std::string url;
};

struct Image {
    std::string mime_type;
    /// The stand-in for the image's base64.
    std::string data;
};

/// When a result has a screenshot.
enum class Showing { Never, OnSuccess, Always };

/// One call of a model. The constructor throws for a call that is not in the vendor's format, since no result
/// could answer it.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// What the vendor wants a person to agree to before the call runs.
    virtual std::optional<std::string> safety_check() const { return std::nullopt; }
    /// Throws INVALID_ARGUMENT for what the model has got wrong.
    virtual Plan plan(Size picture) const = 0;
    virtual Showing showing() const { return Showing::Always; }
    virtual bool wants_url() const { return false; }
    /// Whether the vendor's result has a place for a failure.
    virtual bool carries_failures() const { return true; }

    /// Returns the result without its screenshot, which attach() adds.
    virtual Json result(const Outcome& outcome) const = 0;
    virtual void attach(Json& result, const Image& image) const = 0;
};

/// The calls of one turn of a model, as far as they have been answered.
struct Turn {
    struct Answer {
        Json result;
        /// The failure that the result has no place for.
        std::optional<std::string> failure;
    };

    /// Runs a call.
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
    /// Adds the call's result to the turn. Vendors differ in what becomes of the calls after a failure.
    void (*answer)(const Json& call, Turn& turn);
    /// Adds what follows the last result. Most vendors need nothing.
    void (*finish)(Turn& turn) = nullptr;
};

extern const Vendor anthropic;
extern const Vendor openai;
extern const Vendor gemini;
inline const std::array vendors{&anthropic, &openai, &gemini};

/// For a history row: where a vendor's call has pointed. Null for any other operation.
Json vendor_call_json(const std::optional<std::string>& operation, const Json& call);

// The dialects share the rest.

template <typename OneDialect>
std::unique_ptr<Dialect> make_dialect(const Json& call) {
    return std::make_unique<OneDialect>(call);
}

/// Reads modifier keys, by any vendor's names for them.
qmp::Chord modifiers_in(const std::vector<std::string>& keys, const Field& from);
/// Joins a list of key names into a chord, such as "ctrl+s".
std::string chord_of(const std::vector<std::string>& keys);
std::vector<std::string> texts_in(const Field& list);
/// Reads "up", "down", "left" or "right" as a step of one.
Point direction_of(const Field& field);
/// The click that a name such as "double_click" stands for, with no point yet.
std::optional<action::Click> click_named(const std::string& name);
Error unknown_action(const Field& name, const std::string& known);

}  // namespace screenhost::api::models
