#pragma once

#include <climits>
#include <cmath>

#include "common/error.hpp"
#include "common/geometry.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "common/time.hpp"

namespace screenhost::api {

/// How values are written: typed JSON in a body, or text in a query, which must be parsed into other types.
enum class Notation { Json, Query };

/// A request's body or query, or a value within them. Each getter returns a typed value, or nullopt if the
/// field is absent or null. For an invalid value it throws an INVALID_ARGUMENT that names the field.
///
/// Handlers pass no limits to the getters, since check_request() has applied those of the OpenAPI file. The
/// limit parameters are for check_request() itself, and for formats that the file does not describe.
class Field {
public:
    explicit Field(Json value, Notation notation = Notation::Json, std::string name = "")
        : value_(std::move(value)), notation_(notation), name_(std::move(name)) {}

    explicit operator bool() const { return !value_.is_null(); }
    const Json& json() const { return value_; }
    Notation notation() const { return notation_; }
    /// The field's place in the request, such as "actions[2].x".
    const std::string& name() const { return name_; }
    /// The prefix of the names of this object's members, such as "actions[2].".
    std::string prefix() const { return name_.empty() ? "" : name_ + "."; }

    /// Returns a member of this object. If the object is absent, so is the member.
    Field operator[](const std::string& member) const;
    Field require(const std::string& member) const;
    /// The members that are not null, for an object whose keys the caller chooses.
    std::vector<std::pair<std::string, Field>> entries() const;
    /// Returns an array's items, or none if the field is absent. In a query, commas separate the items.
    std::vector<Field> list(std::size_t min = 0, std::size_t max = SIZE_MAX) const;

    std::optional<bool> boolean() const;
    std::optional<double> number(double min = -HUGE_VAL, double max = HUGE_VAL) const;
    std::optional<std::int64_t> large_integer(double min = -0x1p53, double max = 0x1p53) const;
    std::optional<int> integer(int min = INT_MIN, int max = INT_MAX) const { return large_integer(min, max); }
    std::optional<Millis> millis() const { return std::optional<Millis>(integer()); }
    std::optional<Seconds> seconds() const { return std::optional<Seconds>(integer()); }
    std::optional<Time> time() const;
    /// Reads "WIDTHxHEIGHT".
    std::optional<Size> size() const;
    /// Like any_text(), but refuses a NUL character, which would truncate the text as a C string.
    std::optional<std::string> text(std::size_t max_characters = SIZE_MAX) const;
    std::optional<std::string> any_text(std::size_t max_characters = SIZE_MAX) const;
    /// Whether the field equals `word`, ignoring case. `word` must be in lower case.
    bool is(std::string_view word) const {
        return value_.is_string() && lower_case(value_.as_string()) == word;
    }

    /// Returns the index of the field's value in `names`, ignoring case. The field must be present.
    std::size_t index_in(const std::vector<std::string_view>& names) const;

    /// Reads the name of an enum's value, in any letter case.
    template <typename Enum>
    std::optional<Enum> choice() const {
        constexpr auto names = names_of(Enum{});
        return *this ? std::optional(static_cast<Enum>(index_in({names.begin(), names.end()})))
                     : std::nullopt;
    }

    /// Returns an error whose message is "'<field name>' <complaint>."
    Error error(Problem problem, const std::string& complaint) const;

private:
    void require_object() const;

    Json value_;
    Notation notation_;
    std::string name_;
};

}  // namespace screenhost::api
