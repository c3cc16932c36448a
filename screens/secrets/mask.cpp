#include "screens/secrets/mask.hpp"

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "screens/secrets/spellings.hpp"

namespace screenhost::screens {
namespace {

/// Less of a value says too little, and would be found by chance.
constexpr std::size_t shortest_part = 4;
/// A line of a value is hidden by itself from this length on, as `head` and `grep` print lines apart.
constexpr std::size_t shortest_line = 16;
/// The shortest text that is cut with no ellipsis: a terminal's.
constexpr std::size_t shortest_bare_cut = 2000;
constexpr std::size_t longest_label = 66;

// In a pattern, these stand for a run of whitespace. No UTF-8 text has either byte.
constexpr char blank_run = '\xff';
/// A run with a line break may also be missing, as after `tr -d '\n'`.
constexpr char line_break = '\xfe';

// How many more of each may stand between two bytes of a value. This bounds what a stream holds back.
constexpr int most_added_blanks = 128;
constexpr int most_added_quotes = 10;

bool is_blank(char byte) {
    return std::isspace(static_cast<unsigned char>(byte)) != 0;
}

bool is_run(char byte) {
    return byte == blank_run || byte == line_break;
}

/// No quoting changes such a byte, or puts anything between two of them.
bool is_plain(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

/// What quoting adds around a special character, as in \$, '\'', '"'"', '$'\n'', "" and `".
bool is_quoting(char byte) {
    return std::string_view("\\'\"`$^").find(byte) != std::string_view::npos;
}

/// The value with no whitespace at its ends, and one byte for each run within.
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

/// One pass over a text. It follows every way in which a value could be spelled there at once, since a text
/// does not say how it is encoded.
class Mask::Search {
public:
    Search(const Mask& mask, std::string_view text) : mask_(mask), text_(text) {}

    Finds run(bool after_cut) && {
        for (; at_ <= text_.size(); ++at_) {
            const bool near_cut = after_cut && at_ < longest_spelling;
            const char byte = at_ < text_.size() ? text_[at_] : '\0';
            if (!here().empty() || near_cut || may_begin_escape(byte) ||
                mask_.is_first_byte_[static_cast<unsigned char>(byte)]) {
                step(near_cut);
            }
        }
        return std::move(finds_);
    }

private:
    /// A pattern that the text has spelled from its byte `first` up to its byte `next`.
    struct Attempt {
        std::size_t pattern = 0;
        std::size_t next = 0;
        int added_blanks = 0;
        int added_quotes = 0;
        /// Where in the text it began.
        std::size_t begin = 0;
        std::size_t first = 0;

        auto state() const { return std::tie(pattern, next, added_blanks, added_quotes); }
        auto operator<=>(const Attempt&) const = default;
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
        // Of the attempts that have the same future, the one that began first covers the others.
        std::vector<Attempt>& attempts = here();
        std::sort(attempts.begin(), attempts.end());
        attempts.erase(std::unique(attempts.begin(), attempts.end(),
                                   [](const Attempt& a, const Attempt& b) { return a.state() == b.state(); }),
                       attempts.end());
        for (const Attempt& attempt : attempts) {
            if (spellings.cut_at) {
                finds_.cut_short.push_back(find_of(attempt, *spellings.cut_at));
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

    /// An escape that is cut short may turn out to be any special character.
    void begin_at_special_starts() {
        for (std::size_t i = 0; i < mask_.first_bytes_.size(); ++i) {
            if (!is_plain(mask_.first_bytes_[i])) {
                here().push_back({.pattern = i, .begin = at_});
            }
        }
    }

    /// Past the text's first byte, this is for a cut that went through an escape. That is rare, so it takes
    /// more of a value.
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
            return finds_.complete.push_back(find_of(attempt, end));
        }
        waiting_at(end).push_back(attempt);
        if (bytes[attempt.next] == line_break) {
            advance(attempt, 1, end);
        }
    }

    Find find_of(const Attempt& attempt, std::size_t end) const {
        return {attempt.begin, end, mask_.patterns_[attempt.pattern].name, attempt.next - attempt.first};
    }

    const Mask& mask_;
    const std::string_view text_;
    std::size_t at_ = 0;
    /// By the place in the text at which each goes on.
    std::array<std::vector<Attempt>, longest_spelling + 1> waiting_;
    Finds finds_;
};

Mask::Mask(const SecretValues& secrets) {
    for (const auto& [name, value] : secrets) {
        add(name, value);
    }
}

void Mask::add(const std::string& name, const std::string& value) {
    if (!values_.insert(value).second) {
        return;
    }
    add_pattern(name, value);
    const std::string loose = folded(value);
    if (loose != value &&
        loose.size() - std::count(loose.begin(), loose.end(), line_break) >= shortest_part) {
        add_pattern(name, loose);
    }
    for (const std::string& line : split(loose, line_break)) {
        if (line.size() >= shortest_line && line != loose) {
            add_pattern(name, line);
        }
    }
}

void Mask::add_pattern(const std::string& name, std::string bytes) {
    first_bytes_ += bytes.at(0);
    is_first_byte_.set(static_cast<unsigned char>(bytes.front()));
    patterns_.push_back({name, std::move(bytes)});
}

bool Mask::has_name(std::string_view name) const {
    return std::any_of(patterns_.begin(), patterns_.end(),
                       [&](const Pattern& pattern) { return pattern.name == name; });
}

Mask::Finds Mask::find(std::string_view text, bool after_cut) const {
    return empty() ? Finds() : Search(*this, text).run(after_cut);
}

namespace {

/// Whether it is a part of a "[NAME]" that an earlier masking has left, as when SHOP_USER is "SHOP".
bool is_within_label(const Mask::Find& find, std::string_view text, const Mask& secrets) {
    const std::size_t from = find.begin - std::min(find.begin, longest_label);
    const std::string_view near = text.substr(from, 2 * longest_label);
    const std::size_t open = near.rfind('[', find.begin - from);
    const std::size_t close = near.find(']', open);
    return close != std::string_view::npos && from + close + 1 >= find.end &&
           secrets.has_name(near.substr(open + 1, close - open - 1));
}

std::string with_labels(std::string text, std::vector<Mask::Find> finds, const Mask& secrets) {
    std::erase_if(finds, [&](const Mask::Find& find) { return is_within_label(find, text, secrets); });
    if (finds.empty()) {
        return text;
    }
    std::sort(finds.begin(), finds.end(), [](const Mask::Find& a, const Mask::Find& b) {
        return std::tie(a.begin, b.end, a.name) < std::tie(b.begin, a.end, b.name);
    });
    std::string result;
    // Values can overlap, and no part of either may show.
    std::size_t done = 0;
    for (const Mask::Find& find : finds) {
        if (find.end > done) {
            result.append(text, done, std::max(find.begin, done) - done);
            result.append("[").append(find.name).append("]");
            done = find.end;
        }
    }
    return result.append(text, done);
}

}  // namespace

std::string masked(std::string text, const Mask& secrets, Cuts cuts) {
    const bool may_be_cut = text.size() >= shortest_bare_cut;
    Mask::Finds finds = secrets.find(text, cuts.before || may_be_cut);
    for (const Mask::Find& part : finds.cut_short) {
        if (part.spelled >= shortest_part && (part.end < text.size() || cuts.after || may_be_cut)) {
            finds.complete.push_back(part);
        }
    }
    return with_labels(std::move(text), std::move(finds.complete), secrets);
}

std::string masked_if_whole(std::string text, const Mask& secrets) {
    Mask::Finds finds = secrets.find(text, false);
    return with_labels(std::move(text), std::move(finds.complete), secrets);
}

machine::OutputChunk StreamMask::pass(const Mask& secrets, const machine::OutputChunk& piece, bool last) {
    if (piece.offset > offset_ + held_.size()) {
        held_.clear();
        starred_.clear();
        offset_ = piece.offset;
        after_gap_ = true;
    }
    const std::size_t known =
        std::min<std::uint64_t>(offset_ + held_.size() - piece.offset, piece.bytes.size());
    held_.append(piece.bytes, known);
    starred_.append(piece.bytes, known);

    const Mask::Finds finds = secrets.find(held_, after_gap_);
    for (const Mask::Find& find : finds.complete) {
        starred_.replace(find.begin, find.end - find.begin, find.end - find.begin, '*');
    }
    std::size_t decided = held_.size();
    for (const Mask::Find& part : finds.cut_short) {
        if (!last && part.end == held_.size()) {
            decided = std::min(decided, part.begin);
        }
    }
    machine::OutputChunk result{offset_, starred_.substr(0, decided)};
    held_.erase(0, decided);
    starred_.erase(0, decided);
    offset_ += decided;
    after_gap_ = after_gap_ && decided == 0;
    return result;
}

}  // namespace screenhost::screens
