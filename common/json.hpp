#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct json_t;

namespace screenhost {

/// A reference-counted handle to a Jansson JSON value. Copies share the value.
class Json {
public:
    using Member = std::pair<std::string_view, Json>;

    Json() = default;
    Json(std::nullptr_t) {}
    Json(bool value);
    Json(double value);
    /// Bytes that are not UTF-8 become U+FFFD.
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const char* text) : Json(std::string_view(text)) {}
    template <std::integral Number>
    Json(Number value) : Json(integer(static_cast<std::int64_t>(value))) {}
    template <typename Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

    Json(const Json& other);
    Json(Json&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
    Json& operator=(Json other) noexcept;
    ~Json();

    static Json object(std::initializer_list<Member> members = {});
    static Json array(std::initializer_list<Json> items = {});
    template <typename Range, typename Convert>
    static Json array_of(const Range& range, Convert convert) {
        Json list = array();
        for (const auto& item : range) {
            list.push(convert(item));
        }
        return list;
    }

    /// Throws INVALID_ARGUMENT, with the line and column, if the text is not valid JSON.
    static Json parse(std::string_view text);
    /// Returns an upper bound on the values that parse() would create, not counting up to 2,048 unclosed
    /// arrays or objects. It allocates nothing, whereas parsing can turn two bytes into hundreds.
    static std::size_t count_values(std::string_view text);
    std::string dump() const { return write(false); }
    /// Writes the value with sorted keys, so that equal values give equal text.
    std::string canonical() const { return write(true); }
    Json deep_copy() const;

    bool is_null() const { return type() == Type::Null; }
    bool is_bool() const { return type() == Type::True || type() == Type::False; }
    bool is_int() const { return type() == Type::Integer; }
    bool is_number() const { return is_int() || type() == Type::Real; }
    bool is_string() const { return type() == Type::String; }
    bool is_array() const { return type() == Type::Array; }
    bool is_object() const { return type() == Type::Object; }

    // These four functions throw INTERNAL for a value of another type.
    bool as_bool() const;
    std::int64_t as_int() const;
    double as_double() const;
    std::string as_string() const;

    // These two lookups return null if there is no such member or item.
    Json operator[](std::string_view key) const;
    Json at(std::size_t index) const;
    bool has(std::string_view key) const;
    std::size_t size() const;
    std::vector<Json> items() const;
    std::vector<std::pair<std::string, Json>> members() const;

    Json& set(std::string_view key, const Json& value);
    Json& erase(std::string_view key);
    Json& push(const Json& value);

    bool operator==(const Json& other) const;

private:
    /// The enumerators must match Jansson's json_type, in the same order.
    enum class Type { Object, Array, String, Integer, Real, True, False, Null };

    Type type() const;
    static Json integer(std::int64_t value);
    static Json adopt(json_t* value);
    json_t* raw() const;
    std::string write(bool sorted) const;
    void expect(bool matches, const char* type) const;

    json_t* value_ = nullptr;
};

}  // namespace screenhost
