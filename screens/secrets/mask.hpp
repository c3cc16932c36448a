#pragma once

#include <bitset>
#include <set>

#include "machine/commands.hpp"

namespace screenhost::screens {

/// Values by name.
using SecretValues = std::map<std::string, std::string>;

/// Finds secrets in text: as they are, quoted or escaped in any mix of ways, with their whitespace changed,
/// and by their long lines.
class Mask {
public:
    /// A part of a text that spells a secret.
    struct Find {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string_view name;
        /// How many of the value's bytes it spells.
        std::size_t spelled = 0;
    };

    struct Finds {
        /// These reach a value's end.
        std::vector<Find> complete;
        /// These are stopped by the text's end, or by an ellipsis.
        std::vector<Find> cut_short;
    };

    Mask() = default;
    explicit Mask(const SecretValues& secrets);

    /// A name can have several values.
    void add(const std::string& name, const std::string& value);
    bool empty() const { return patterns_.empty(); }
    bool has_name(std::string_view name) const;

    /// After a cut, the text may begin in the middle of a value.
    Finds find(std::string_view text, bool after_cut) const;

private:
    class Search;

    struct Pattern {
        std::string name;
        std::string bytes;
    };

    void add_pattern(const std::string& name, std::string bytes);

    std::set<std::string> values_;
    std::vector<Pattern> patterns_;
    /// The first byte of each pattern, in their order, and as a set.
    std::string first_bytes_;
    std::bitset<256> is_first_byte_;
};

/// The ends at which a text is known to have been cut from a longer one.
struct Cuts {
    bool before = false;
    bool after = false;
};

/// The text, with "[NAME]" in the place of each value, and of what a cut has left of one. Masking it again
/// changes nothing.
std::string masked(std::string text, const Mask& secrets, Cuts cuts = {});
/// For a caller's own text: if parts were masked there, a value could be guessed letter by letter.
std::string masked_if_whole(std::string text, const Mask& secrets);

/// Hides values in a stream of output, wherever its pieces end. Each byte becomes a star, so offsets stay
/// right.
class StreamMask {
public:
    /// Holds back an end that may be the start of a value, unless the piece is the last.
    machine::OutputChunk pass(const Mask& secrets, const machine::OutputChunk& piece, bool last);

private:
    /// What is held back, from `offset_` on: as it came, and with the stars that it has so far.
    std::string held_;
    std::string starred_;
    std::uint64_t offset_ = 0;
    /// Whether output was dropped just before `offset_`, perhaps with the start of a value.
    bool after_gap_ = false;
};

}  // namespace screenhost::screens
