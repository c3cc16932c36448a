#include "screens/secrets/mask.hpp"

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "screens/secrets/spellings.hpp"

namespace screenhost::screens {
namespace {

/// The shortest part of a secret that is masked. A shorter part reveals little, and often matches by chance.
constexpr std::size_t shortest_part = 4;
/// A secret's lines of at least this length are also masked on their own, as `head` and `grep` pick lines.
constexpr std::size_t shortest_line = 16;
/// A text at least this long may have been truncated without an ellipsis, as a terminal's text is.
constexpr std::size_t shortest_bare_cut = 2000;
constexpr std::size_t longest_label = 66;

// In a pattern, each of these two bytes stands for a run of whitespace. Neither occurs in UTF-8.
constexpr char blank_run = '\xff';
/// Stands for whitespace that includes a line break, and so may be absent, as after `tr -d '\n'`.
constexpr char line_break = '\xfe';

// The most extra blanks and quotes that a match allows between two bytes. Bounds what StreamMask buffers.
constexpr int most_added_blanks = 128;
constexpr int most_added_quotes = 10;

bool is_blank(char byte) {
    return std::isspace(static_cast<unsigned char>(byte)) != 0;
}

bool is_run(char byte) {
    return byte == blank_run || byte == line_break;
}

/// Whether the byte is a letter or digit. No quoting changes those, or puts anything between two of them.
bool is_plain(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

/// Quoting adds these bytes around a special character, as in \$, '\'', '"'"', '$'\n'', "" and `".
bool is_quoting(char byte) {
    return std::string_view("\\'\"`$^").find(byte) != std::string_view::npos;
}

/// Trims the value, and replaces each inner run of whitespace with `blank_run` or `line_break`.
std::string folded(std::string_view value) {
    std::string pattern;
    char run = 0;
    for (const char byte : value) {
        if (is_blank(byte)) {
            run = byte == '\n' || run == line_break ? line_break : blank_run;
            continue;
        }
        if (run != 0 && !pattern.empty()) {
            pattern += run;
        }
        run = 0;
        pattern += byte;
    }
    return pattern;
}

}  // namespace

/// Makes one pass over a text. Since a text does not say how it is encoded, the search follows all possible
/// spellings of all values at once.
class Mask::Search {
public:
    Search(const Mask& mask, std::string_view text) : mask_(mask), text_(text) {}

    Matches run(bool after_cut) && {
        for (; at_ <= text_.size(); ++at_) {
            const bool near_cut = after_cut && at_ < longest_spelling;
            const char byte = at_ < text_.size() ? text_[at_] : '\0';
            if (!here().empty() || near_cut || may_begin_escape(byte) ||
                mask_.is_first_byte_[static_cast<unsigned char>(byte)]) {
                step(near_cut);
            }
        }
        return std::move(matches_);
    }

private:
    /// A partial match: the text so far has matched the pattern's bytes from `first` up to `next`.
    struct Attempt {
        std::size_t pattern = 0;
        std::size_t next = 0;
        int added_blanks = 0;
        int added_quotes = 0;
        /// The attempt began at this offset in the text.
        std::size_t begin = 0;
        std::size_t first = 0;

        auto state() const { return std::tie(pattern, next, added_blanks, added_quotes); }
        auto operator<=>(const Attempt&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    std::vector<Attempt>& waiting_at(std::size_t at) { return waiting_[at % waiting_.size()]; }
    std::vector<Attempt>& here() { return waiting_at(at_); }

    void step(bool near_cut) {
        const Spellings spellings = spellings_at(text_, at_);
        for (const Spelling& spelling : spellings.all) {
            begin_at_starts(spelling.bytes.front());
            if (near_cut) {
                begin_in_middles(spelling.bytes.front());
            }
        }
        if (spellings.cut_at > at_) {
            begin_at_special_starts();
        }
        // Attempts in the same state will end alike, so only the attempt that began first is kept.
        std::vector<Attempt>& attempts = here();
        std::sort(attempts.begin(), attempts.end());
        attempts.erase(std::unique(attempts.begin(), attempts.end(),
                                   [](const Attempt& a, const Attempt& b) { return a.state() == b.state(); }),
                       attempts.end());
        for (const Attempt& attempt : attempts) {
            if (spellings.cut_at) {
                matches_.cut_short.push_back(match_of(attempt, *spellings.cut_at));
            }
            for (const Spelling& spelling : spellings.all) {
                follow(attempt, spelling);
            }
        }
        attempts.clear();
    }

    void begin_at_starts(char byte) {
        const std::string& firsts = mask_.first_bytes_;
        for (std::size_t i = firsts.find(byte); i != std::string::npos; i = firsts.find(byte, i + 1)) {
            here().push_back({.pattern = i, .begin = at_});
        }
    }

    /// Starts an attempt for each pattern that begins with punctuation, which a cut-off escape could be.
    void begin_at_special_starts() {
        for (std::size_t i = 0; i < mask_.first_bytes_.size(); ++i) {
            if (!is_plain(mask_.first_bytes_[i])) {
                here().push_back({.pattern = i, .begin = at_});
            }
        }
    }

    /// Begins matches in the middle of secrets, for a text whose start was cut off. A match can begin after
    /// the text's first byte only if the cut split an escape. That is rare, so such a match must be longer.
    void begin_in_middles(char byte) {
        const std::size_t least = at_ == 0 ? shortest_part : 2 * shortest_part;
        for (std::size_t i = 0; i < mask_.patterns_.size(); ++i) {
            const std::string& bytes = mask_.patterns_[i].bytes;
            for (std::size_t from = bytes.find(byte, 1);
                 from != std::string::npos && from + least <= bytes.size();
                 from = bytes.find(byte, from + 1)) {
                here().push_back({.pattern = i, .next = from, .first = from});
            }
        }
    }

    void follow(const Attempt& attempt, const Spelling& spelling) {
        const std::string_view bytes = mask_.patterns_[attempt.pattern].bytes;
        const char byte = spelling.bytes.front();
        const std::size_t end = at_ + spelling.length;
        if (is_run(bytes[attempt.next]) ? is_blank(byte)
                                        : bytes.substr(attempt.next).starts_with(spelling.bytes)) {
            advance(attempt, spelling.bytes.size(), end);
        }
        if (attempt.next == attempt.first) {
            return;
        }
        const char before = bytes[attempt.next - 1];
        Attempt later = attempt;
        if (is_blank(byte) && is_run(before) && attempt.added_blanks < most_added_blanks) {
            ++later.added_blanks;
            later.added_quotes = 0;
            waiting_at(end).push_back(later);
        } else if (is_quoting(byte) && !(is_plain(before) && is_plain(bytes[attempt.next])) &&
                   attempt.added_quotes < most_added_quotes) {
            ++later.added_quotes;
            waiting_at(end).push_back(later);
        }
    }

    void advance(Attempt attempt, std::size_t count, std::size_t end) {
        const std::string& bytes = mask_.patterns_[attempt.pattern].bytes;
        attempt.next += count;
        attempt.added_blanks = attempt.added_quotes = 0;
        if (attempt.next == bytes.size()) {
            return matches_.complete.push_back(match_of(attempt, end));
        }
        waiting_at(end).push_back(attempt);
        if (bytes[attempt.next] == line_break) {
            advance(attempt, 1, end);
        }
    }

    Match match_of(const Attempt& attempt, std::size_t end) const {
        return {attempt.begin, end, mask_.patterns_[attempt.pattern].name, attempt.next - attempt.first};
    }

    const Mask& mask_;
    const std::string_view text_;
    std::size_t at_ = 0;
    /// A ring buffer of attempts, indexed by the offset in the text at which each continues.
    std::array<std::vector<Attempt>, longest_spelling + 1> waiting_;
    Matches matches_;
};

void Mask::add(const std::string& name, const std::string& value) {
    if (!values_.insert(value).second) {
        return;
    }
    add_pattern(name, value);
    const std::string loose = folded(value);
    if (loose != value && loose.size() - std::ranges::count(loose, line_break) >= shortest_part) {
        add_pattern(name, loose);
    }
    for (const std::string& line : split(loose, line_break)) {
        if (line.size() >= shortest_line && line != loose) {
            add_pattern(name, line);
        }
    }
}

Mask::Matches Mask::find(std::string_view text, bool after_cut) const {
    return empty() ? Matches() : Search(*this, text).run(after_cut);
}

namespace {

/// Returns whether the match lies in a "[NAME]" from an earlier masking, as when SHOP_USER is "SHOP".
bool is_within_label(const Mask::Match& match, std::string_view text, const Mask& secrets) {
    const std::size_t from = match.begin - std::min(match.begin, longest_label);
    const std::string_view near = text.substr(from, 2 * longest_label);
    const std::size_t open = near.rfind('[', match.begin - from);
    const std::size_t close = near.find(']', open);
    return close != std::string_view::npos && from + close + 1 >= match.end &&
           secrets.has_name(near.substr(open + 1, close - open - 1));
}

/// Whether a terminal's output from `begin` on is an echo, or is the letter that ends a control sequence.
bool is_terminals_own(std::string_view output, std::size_t begin, std::string_view typed) {
    const std::string_view before = output.substr(0, begin);
    const bool ends_sequence =
        begin + 1 == output.size() &&
        before.substr(0, before.find_last_not_of("0123456789;?") + 1).ends_with("\x1b[");
    return ends_sequence || typed.find(output.substr(begin)) != std::string_view::npos;
}

std::string with_labels(std::string text, std::vector<Mask::Match> matches, const Mask& secrets) {
    std::erase_if(matches, [&](const Mask::Match& match) { return is_within_label(match, text, secrets); });
    if (matches.empty()) {
        return text;
    }
    std::ranges::sort(matches, [](const Mask::Match& a, const Mask::Match& b) {
        return std::tie(a.begin, b.end, a.name) < std::tie(b.begin, a.end, b.name);
    });
    std::string result;
    // Matches can overlap. `done` is how far the text has been handled, so no part of either match shows.
    std::size_t done = 0;
    for (const Mask::Match& match : matches) {
        if (match.end > done) {
            result.append(text, done, std::max(match.begin, done) - done);
            result.append("[").append(match.name).append("]");
            done = match.end;
        }
    }
    return result.append(text, done);
}

}  // namespace

std::string masked(std::string text, const Mask& secrets, Cuts cuts) {
    const bool may_be_cut = text.size() >= shortest_bare_cut;
    Mask::Matches matches = secrets.find(text, cuts.before || may_be_cut);
    for (const Mask::Match& part : matches.cut_short) {
        if (part.spelled >= shortest_part && (part.end < text.size() || cuts.after || may_be_cut)) {
            matches.complete.push_back(part);
        }
    }
    return with_labels(std::move(text), std::move(matches.complete), secrets);
}

std::string masked_if_whole(std::string text, const Mask& secrets) {
    Mask::Matches matches = secrets.find(text, false);
    return with_labels(std::move(text), std::move(matches.complete), secrets);
}

machine::OutputChunk StreamMask::pass(const Mask& secrets, const machine::OutputChunk& piece, bool last,
                                      std::optional<std::string_view> typed) {
    if (piece.offset > offset_ + held_.size()) {
        held_.clear();
        starred_.clear();
        offset_ = piece.offset;
        shown_ = 0;
        after_gap_ = true;
    }
    const std::size_t known =
        std::min<std::uint64_t>(offset_ + held_.size() - piece.offset, piece.bytes.size());
    held_.append(piece.bytes, known);
    starred_.append(piece.bytes, known);

    const Mask::Matches matches = secrets.find(held_, after_gap_);
    for (const Mask::Match& match : matches.complete) {
        starred_.replace(match.begin, match.end - match.begin, match.end - match.begin, '*');
    }
    std::size_t decided = held_.size();
    std::size_t shown = held_.size();
    for (const Mask::Match& part : matches.cut_short) {
        if (!last && part.end == held_.size()) {
            decided = std::min(decided, part.begin);
            if (!typed || !is_terminals_own(held_, part.begin, *typed)) {
                shown = std::min(shown, part.begin);
            }
        }
    }
    shown = std::max(shown, shown_);
    machine::OutputChunk result{offset_ + shown_, starred_.substr(shown_, shown - shown_)};
    shown_ = shown - decided;
    held_.erase(0, decided);
    starred_.erase(0, decided);
    offset_ += decided;
    after_gap_ = after_gap_ && decided == 0;
    return result;
}

}  // namespace screenhost::screens
