#pragma once

#include <bitset>
#include <set>

#include "machine/commands.hpp"

namespace screenhost::screens {

/// Maps each secret's name to its value.
using SecretValues = std::map<std::string, std::string>;

/// Finds secrets in text: as they are, quoted or escaped in any mix of ways, or with their whitespace
/// changed. It also finds a secret's long lines on their own.
class Mask {
public:
    /// A part of a text that matches a secret.
    struct Match {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string_view name;
        /// How many bytes of the secret's value were matched.
        std::size_t spelled = 0;
    };

    struct Matches {
        /// These matches reach a value's end.
        std::vector<Match> complete;
        /// These matches were stopped by the text's end, or by an ellipsis.
        std::vector<Match> cut_short;
    };

    Mask() = default;

    explicit Mask(const SecretValues& secrets) {
        for (const auto& [name, value] : secrets) {
            add(name, value);
        }
    }

    /// Adds a secret. The same name can be added with several values.
    void add(const std::string& name, const std::string& value);
    bool empty() const { return patterns_.empty(); }

    bool has_name(std::string_view name) const {
        return std::ranges::count(patterns_, name, &Pattern::name) != 0;
    }

    /// Set `after_cut` if the text may begin in the middle of a value.
    Matches find(std::string_view text, bool after_cut) const;

private:
    class Search;

    struct Pattern {
        std::string name;
        std::string bytes;
    };

    void add_pattern(const std::string& name, std::string bytes) {
        first_bytes_ += bytes.at(0);
        is_first_byte_.set(static_cast<unsigned char>(bytes.front()));
        patterns_.push_back({name, std::move(bytes)});
    }

    std::set<std::string> values_;
    std::vector<Pattern> patterns_;
    /// These hold the first byte of each pattern: in the patterns' order, and as a set.
    std::string first_bytes_;
    std::bitset<256> is_first_byte_;
};

/// Says whether a text is known to be truncated at its start (`before`) or its end (`after`).
struct Cuts {
    bool before = false;
    bool after = false;
};

/// Replaces each secret in the text with "[NAME]", including a partial secret where the text was truncated.
/// Masking the result again changes nothing.
std::string masked(std::string text, const Mask& secrets, Cuts cuts = {});
/// Masks only whole values. Use this for a caller's own text, where masking parts would let the caller guess
/// a value letter by letter.
std::string masked_if_whole(std::string text, const Mask& secrets);

/// Masks secrets in a stream, even across chunks. Each byte becomes a star, so offsets stay the same.
class StreamMask {
public:
    /// Returns the masked output. Unless `last` is set, trailing bytes that may begin a secret are held back.
    /// For a terminal, `typed` is the line that is being typed. Neither its echo nor the last letter of an
    /// escape sequence is held back, since no more output may follow until they have been seen.
    machine::OutputChunk pass(const Mask& secrets, const machine::OutputChunk& piece, bool last,
                              std::optional<std::string_view> typed = {});

private:
    /// The held-back output from `offset_` on: the original in `held_`, and the masked copy in `starred_`.
    std::string held_;
    std::string starred_;
    std::uint64_t offset_ = 0;
    /// This many bytes of `held_` have been given out, and are kept only to match what follows.
    std::size_t shown_ = 0;
    /// Output was dropped just before `offset_`, perhaps with the start of a value.
    bool after_gap_ = false;
};

}  // namespace screenhost::screens
