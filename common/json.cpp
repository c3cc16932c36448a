#include "common/json.hpp"

#include <fmt/format.h>
#include <jansson.h>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost {

Json::Json(bool value) : value_(json_boolean(value)) {}

Json::Json(double value) : value_(json_real(value)) {}

Json::Json(std::string_view text) : value_(json_stringn(text.empty() ? "" : text.data(), text.size())) {
    if (value_ == nullptr) {
        const std::string valid = valid_utf8(text);
        value_ = json_stringn(valid.data(), valid.size());
    }
}

Json::Json(const Json& other) : value_(json_incref(other.value_)) {}

Json& Json::operator=(Json other) noexcept {
    std::swap(value_, other.value_);
    return *this;
}

Json::~Json() {
    json_decref(value_);
}

Json Json::adopt(json_t* value) {
    Json json;
    json.value_ = value;
    return json;
}

Json Json::integer(std::int64_t value) {
    return adopt(json_integer(value));
}

json_t* Json::raw() const {
    return value_ != nullptr ? value_ : json_null();
}

Json Json::object(std::initializer_list<Member> members) {
    Json json = adopt(json_object());
    for (const auto& [key, value] : members) {
        json.set(key, value);
    }
    return json;
}

Json Json::array(std::initializer_list<Json> items) {
    Json json = adopt(json_array());
    for (const Json& item : items) {
        json.push(item);
    }
    return json;
}

Json Json::parse(std::string_view text) {
    json_error_t error;
    json_t* value = json_loadb(text.empty() ? "" : text.data(), text.size(),
                               JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (value == nullptr) {
        throw Error(Code::InvalidArgument, fmt::format("Not valid JSON at line {}, column {}: {}.",
                                                       error.line, error.column, error.text));
    }
    return adopt(value);
}

// Counts commas and closing brackets outside strings: one follows every value except the outermost.
std::size_t Json::count_values(std::string_view text) {
    std::size_t count = 1;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            in_string = !in_string;
        } else if (in_string) {
            at += c == '\\' ? 1 : 0;
        } else if (c == ',' || c == ']' || c == '}') {
            ++count;
        }
    }
    return count;
}

std::string Json::write(bool sorted) const {
    std::string text;
    const auto append = [](const char* bytes, std::size_t size, void* out) {
        static_cast<std::string*>(out)->append(bytes, size);
        return 0;
    };
    json_dump_callback(raw(), append, &text, (sorted ? JSON_SORT_KEYS : 0) | JSON_COMPACT | JSON_ENCODE_ANY);
    return text;
}

Json Json::deep_copy() const {
    return adopt(json_deep_copy(raw()));
}

Json::Type Json::type() const {
    static_assert(JSON_OBJECT == 0 && JSON_NULL == static_cast<int>(Type::Null));
    return static_cast<Type>(json_typeof(raw()));
}

void Json::expect(bool matches, const char* type) const {
    if (!matches) {
        throw Error(Code::Internal, fmt::format("Expected a JSON {}, got {}", type, clip(dump(), 80)));
    }
}

bool Json::as_bool() const {
    expect(is_bool(), "boolean");
    return json_is_true(raw());
}

std::int64_t Json::as_int() const {
    expect(is_int(), "integer");
    return json_integer_value(raw());
}

double Json::as_double() const {
    expect(is_number(), "number");
    return json_number_value(raw());
}

std::string Json::as_string() const {
    expect(is_string(), "string");
    return {json_string_value(raw()), json_string_length(raw())};
}

Json Json::operator[](std::string_view key) const {
    return adopt(json_incref(json_object_getn(raw(), key.data(), key.size())));
}

Json Json::at(std::size_t index) const {
    return adopt(json_incref(json_array_get(raw(), index)));
}

bool Json::has(std::string_view key) const {
    return json_object_getn(raw(), key.data(), key.size()) != nullptr;
}

std::size_t Json::size() const {
    return is_array() ? json_array_size(raw()) : json_object_size(raw());
}

std::vector<Json> Json::items() const {
    std::vector<Json> items(json_array_size(raw()));
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i] = at(i);
    }
    return items;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
    std::vector<std::pair<std::string, Json>> members;
    for (void* it = json_object_iter(raw()); it != nullptr; it = json_object_iter_next(raw(), it)) {
        members.emplace_back(std::string(json_object_iter_key(it), json_object_iter_key_len(it)),
                             adopt(json_incref(json_object_iter_value(it))));
    }
    return members;
}

Json& Json::set(std::string_view key, const Json& value) {
    expect(json_object_setn(raw(), key.data(), key.size(), value.raw()) == 0, "object");
    return *this;
}

Json& Json::erase(std::string_view key) {
    json_object_deln(raw(), key.data(), key.size());
    return *this;
}

Json& Json::push(const Json& value) {
    expect(json_array_append(raw(), value.raw()) == 0, "array");
    return *this;
}

bool Json::operator==(const Json& other) const {
    return json_equal(raw(), other.raw()) != 0;
}

}  // namespace screenhost
