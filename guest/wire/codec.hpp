#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/pfr/core.hpp>

// The binary encoding of messages. A message is a plain struct whose fields are written in order, without
// names. Integers and enums keep their width and are little-endian. Each string and vector starts with its
// length, and each optional with a flag that says whether it has a value.
namespace screenhost::wire {

class Malformed : public std::runtime_error {
public:
    Malformed() : std::runtime_error("the message is malformed") {}
};

/// The most vector items in one message, in total. Together with the frame size limit, this bounds the memory
/// that decoding a message can allocate.
constexpr std::size_t max_items = 1 << 17;

class Encoder {
public:
    explicit Encoder(std::string& out) : out_(out) {}

    void put(const std::string& text) { put(std::string_view(text)); }

    void put(std::string_view text) {
        // Leave room for a frame's trailer, which would otherwise cause a copy of a large text.
        out_.reserve(out_.size() + text.size() + 16);
        put(static_cast<std::uint32_t>(text.size()));
        out_.append(text);
    }

    template <typename Item>
    void put(const std::vector<Item>& items) {
        put(static_cast<std::uint32_t>(items.size()));
        for (const Item& item : items) {
            put(item);
        }
    }

    template <typename Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) {
            put(*value);
        }
    }

    template <typename Value>
    void put(const Value& value) {
        if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
            for (std::size_t i = 0; i < sizeof(Value); ++i) {
                out_.push_back(static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * i)));
            }
        } else if constexpr (!std::is_empty_v<Value>) {
            boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
        }
    }

private:
    std::string& out_;
};

/// Decodes messages. Enum values are not validated, so code that receives an enum from a guest must check it.
class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    bool finished() const { return rest_.empty(); }

    void get(bool& flag) { flag = next<std::uint8_t>() != 0; }
    void get(std::string& text) { text = take(next<std::uint32_t>()); }
    void get(std::string_view& text) { text = take(next<std::uint32_t>()); }

    template <typename Item>
    void get(std::vector<Item>& items) {
        const std::size_t count = next<std::uint32_t>();
        if (count > rest_.size() || count > items_left_) {
            throw Malformed();
        }
        items_left_ -= count;
        for (std::size_t i = 0; i < count; ++i) {
            items.push_back(next<Item>());
        }
    }

    template <typename Value>
    void get(std::optional<Value>& value) {
        value = next<bool>() ? std::optional<Value>(next<Value>()) : std::nullopt;
    }

    template <typename Value>
    void get(Value& value) {
        if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
            std::uint64_t bits = 0;
            const std::string_view bytes = take(sizeof(Value));
            for (std::size_t i = 0; i < sizeof(Value); ++i) {
                bits |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
            }
            value = static_cast<Value>(bits);
        } else if constexpr (!std::is_empty_v<Value>) {
            boost::pfr::for_each_field(value, [this](auto& field) { this->get(field); });
        }
    }

    template <typename Value>
    Value next() {
        Value value{};
        get(value);
        return value;
    }

private:
    std::string_view take(std::size_t count) {
        if (count > rest_.size()) {
            throw Malformed();
        }
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::string_view rest_;
    std::size_t items_left_ = max_items;
};

template <typename Message>
std::string encode(const Message& message) {
    std::string bytes;
    Encoder(bytes).put(message);
    return bytes;
}

/// Throws Malformed unless the bytes hold exactly one message.
template <typename Message>
Message decode(std::string_view bytes) {
    Decoder decoder(bytes);
    auto message = decoder.next<Message>();
    if (!decoder.finished()) {
        throw Malformed();
    }
    return message;
}

}  // namespace screenhost::wire
