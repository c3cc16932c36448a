// Changing bytes at random seldom leaves JSON whole, so an input that is an object mostly has a value
// changed.

#include "tests/fuzz/input.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t max_size);

namespace screenhost::fuzz {
namespace {

class JsonMutator {
public:
    explicit JsonMutator(unsigned seed) : random_(seed) {}

    void mutate(const Json& root) {
        survey(root);
        Json place = any_of(containers_);
        if (place.is_array()) {
            place.push(place.size() > 0 && roll(2) ? any_of(place.items()).deep_copy() : any_value());
        } else if (place.size() == 0 || roll(3)) {
            const auto& [name, text] = any_of(seen());
            place.set(name, roll(4) ? any_value() : Json::parse(text));
        } else if (const auto [name, value] = any_of(place.members()); roll(6)) {
            place.erase(name);
        } else {
            place.set(name, changed(name, value));
        }
    }

private:
    /// Members of earlier inputs, as text.
    static std::vector<std::pair<std::string, std::string>>& seen() {
        static std::vector<std::pair<std::string, std::string>> members{{"x", "0"}};
        return members;
    }

    bool roll(unsigned sides) { return random_() % sides == 0; }

    template <typename Item>
    Item any_of(const std::vector<Item>& items) {
        return items[random_() % items.size()];
    }

    void survey(const Json& value) {
        constexpr std::size_t most_seen = 2000;
        if (value.is_array() || value.is_object()) {
            containers_.push_back(value);
        }
        for (const Json& item : value.items()) {
            survey(item);
        }
        for (const auto& [name, member] : value.members()) {
            if (seen().size() < most_seen) {
                seen().emplace_back(name, member.dump());
            } else if (roll(8)) {
                seen()[random_() % most_seen] = {name, member.dump()};
            }
            survey(member);
        }
    }

    Json any_value() {
        static const std::vector<Json> edges =
            Json::parse(
                R"([null, true, false, 0, 1, -1, 0.5, 999, 9999, 65536, 2147483647, -2147483648, 4294967296,
                9223372036854775807, -9223372036854775808, 1e308, "", " ", "+", "\u0000", "\ud83d\ude00", [], {}])")
                .items();
        return roll(3) ? Json::parse(any_of(seen()).second) : any_of(edges).deep_copy();
    }

    Json changed(const std::string& name, const Json& value) {
        if (roll(3)) {
            return any_value();
        }
        if (value.is_array() && value.size() > 0) {
            std::vector<Json> items = value.items();
            const auto item = items.begin() + static_cast<int>(random_() % items.size());
            if (roll(3)) {
                items.erase(item);
            } else {
                *item = changed(name, *item);
            }
            return Json::array_of(items, std::identity());
        }
        if (value.is_int()) {
            return random_() % (1U << random_() % 16);
        }
        if (value.is_string() && roll(2)) {
            std::string text = value.as_string();
            const std::size_t size = text.size();
            text.resize(2 * size + 8);
            text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
            return text;
        }
        for (int tries = 0; tries < 100; ++tries) {
            if (const auto [other, text] = any_of(seen()); other == name) {
                return Json::parse(text);
            }
        }
        return any_value();
    }

    std::minstd_rand random_;
    std::vector<Json> containers_;
};

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    const std::string_view input(bytes, size);
    if (const Json root = seed % 16 != 0 && input.starts_with('{') ? object_in(input) : Json();
        root.is_object()) {
        JsonMutator(seed).mutate(root);
        if (const std::string text = root.dump(); text.size() <= max_size) {
            return text.copy(bytes, max_size);
        }
    }
    return LLVMFuzzerMutate(bytes, size, max_size);
}

}  // namespace screenhost::fuzz
