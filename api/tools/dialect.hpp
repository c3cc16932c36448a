#pragma once

#include "api/fields.hpp"

// A vendor's computer-use calls and results. Fields that a dialect does not know are passed over, since
// vendors and their libraries add some.
namespace screenhost::api::tools {

struct Plan {
    /// Ours, as a request would have them.
    Json actions = Json::array();
    /// Of their points, if that is not the screenshot's size.
    std::optional<Size> space;
    /// For the model, if the actions succeed.
    std::string remark;
    /// Opened in the browser after the actions.
    std::optional<std::string> url;
    bool lists_apps = false;
};

struct Outcome {
    std::optional<std::string> failure;
    std::string remark;
    std::optional<Point> cursor;
    std::optional<std::vector<std::string>> apps;
    /// Of the browser's page. Only for a dialect that wants it.
    std::string url;
};

struct Image {
    std::string mime_type;
    /// What stands for its base64.
    std::string data;
};

/// When a result has a screenshot.
enum class Showing { Never, OnSuccess, Always };

/// One call. A constructor throws if the call is not one of its vendor's, since there is then nothing to
/// answer.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// What the vendor wants a person to agree to first.
    virtual std::optional<std::string> concern() const { return std::nullopt; }
    /// Throws INVALID_ARGUMENT for what the model has got wrong.
    virtual Plan plan(Size picture) = 0;
    virtual Showing showing() const { return Showing::Always; }
    virtual bool wants_url() const { return false; }
    /// Whether a result can tell of a failure.
    virtual bool carries_failures() const { return true; }

    /// Without its screenshot.
    virtual Json result(const Outcome& outcome) const = 0;
    virtual void attach(Json& result, const Image& image) const = 0;
};

std::unique_ptr<Dialect> read_anthropic(const Json& call);
std::unique_ptr<Dialect> read_openai(const Json& call);
std::unique_ptr<Dialect> read_gemini(const Json& call);

// What the dialects share.

inline Json action(const char* type, std::initializer_list<Json::Member> fields = {}) {
    return Json::object(fields).set("type", type);
}

/// Adds `x` and `y`. An error names them as the model has written them.
Json aimed(Json action, const Field& x, const Field& y);
/// Adds `modifiers`, from any vendor's names for them.
Json& hold(Json& action, const std::vector<std::string>& keys, const Field& from);
/// From a list of key names.
std::string chord_of(const std::vector<std::string>& keys);
std::vector<std::string> texts_in(const Field& list);
/// Pastes what is too long to be typed. Adds nothing for no text.
void add_typing(Plan& plan, const Field& text);
/// Cuts a long wait to what fits in a call, and says so.
void add_wait(Plan& plan, double seconds);
/// From "up", "down", "left" or "right".
Point direction_of(const Field& field);
Error unknown_action(const Field& name, const std::string& known);

}  // namespace screenhost::api::tools
