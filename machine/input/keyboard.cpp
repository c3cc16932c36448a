#include <fmt/format.h>

#include "common/text.hpp"
#include "machine/input/desktop_input.hpp"

namespace screenhost::machine {
namespace {

using wire::desktop::Stroke;
using wire::desktop::Wanted;

/// Linux splits a keyboard's longer reports, which could part a key's release from its press.
constexpr std::size_t max_report_events = 8;
/// The helper types this many characters per request, so no more can land after a call has been stopped.
constexpr std::size_t max_injected_characters = 16;
/// An application that has read the paste keys has this long to ask for the text.
constexpr auto paste_limit = 5s;
/// Chromium gives a page the clipboard for 5 s after a key.
constexpr auto page_clipboard_time = 4s;

Error unconfirmed_paste() {
    return {Code::OutcomeUnknown,
            "The paste keys were pressed, but the application has not asked for the text. It may be busy, or "
            "have no text field in focus. Check the screen before you paste again."};
}

struct TextKeys {
    std::vector<Wanted> keys;
    /// Each key stands for this many characters: two for "\r\n", and otherwise one.
    std::vector<std::size_t> characters;
};

TextKeys keys_for_text(std::u32string_view text) {
    TextKeys result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (i > 0 && text[i - 1] == U'\r' && text[i] == U'\n') {
            ++result.characters.back();
            continue;
        }
        const qmp::Keysym key = qmp::keysym_of(text[i]);
        if (key == 0) {
            throw invalid("text", Problem::Malformed,
                          fmt::format("No key types U+{:04X}, character {} of the text. Remove it, or use "
                                      "\"via\": \"paste\".",
                                      static_cast<std::uint32_t>(text[i]), i + 1));
        }
        result.keys.push_back({key, text[i]});
        result.characters.push_back(1);
    }
    return result;
}

void type_strokes(InputStream& stream, std::span<const Stroke> strokes,
                  std::span<const std::size_t> characters, Millis delay) {
    // With no acknowledgement the keyboard may be a PS/2 one, whose queue holds a single stroke.
    const bool singly = delay > 0ms || stream.session() == 0;
    std::vector<KeyMove> report;
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        const Stroke& stroke = strokes[i];
        // Each change of a modifier wakes every application, so it stays down for a run of strokes.
        const auto shares_modifiers = [&](std::size_t other) {
            return !singly && other < strokes.size() && strokes[other].shift == stroke.shift &&
                   strokes[other].alt_gr == stroke.alt_gr;
        };
        std::vector<KeyMove> moves{{stroke.key, true, characters[i]}, {stroke.key, false}};
        if (i == 0 || !shares_modifiers(i - 1)) {
            moves.insert(moves.begin(), {{stroke.alt_gr, true}, {stroke.shift, true}});
        }
        if (!shares_modifiers(i + 1)) {
            moves.insert(moves.end(), {{stroke.shift, false}, {stroke.alt_gr, false}});
        }
        std::erase_if(moves, [](const KeyMove& move) { return move.key == 0; });
        if (!report.empty() && (singly || report.size() + moves.size() > max_report_events)) {
            stream.move_keys(std::exchange(report, {}));
            if (delay > 0ms) {
                stream.pause(delay);
            }
        }
        report.insert(report.end(), moves.begin(), moves.end());
    }
    stream.move_keys(report);
}

/// Types the first run of planned strokes, either with keys or through the helper. Returns the run's length.
std::size_t type_run(InputStream& stream, std::span<const Stroke> strokes, std::span<const Wanted> keys,
                     std::span<const std::size_t> characters, Millis delay) {
    const bool keyless = strokes.front().key == 0;
    const auto other_kind = [&](const Stroke& stroke) { return (stroke.key == 0) != keyless; };
    std::size_t count = std::ranges::find_if(strokes, other_kind) - strokes.begin();
    if (!keyless) {
        type_strokes(stream, strokes.first(count), characters, delay);
        return count;
    }
    count = std::min(count, delay > 0ms ? 1 : max_injected_characters);
    std::u32string text;
    for (const Wanted& key : keys.first(count)) {
        text.push_back(key.character);
    }
    stream.inject(wire::desktop::TypeText{to_utf8(text)}, count);
    return count;
}

}  // namespace

void DesktopInput::tap(const qmp::Chord& chord, const Budget& budget) {
    run(budget, [&](Call& call) { tap(call, call.planner.plan_chord(chord)); });
}

void DesktopInput::tap(Call& call, std::span<const Stroke> strokes) {
    std::vector<KeyMove> moves = presses(strokes);
    const std::vector<KeyMove> releases = releases_of(moves);
    // A key that is being held has to come up before it can go down.
    if (!strokes.empty() && pressed_.keys.contains(strokes.back().key)) {
        moves.insert(moves.end(), {{strokes.back().key, false}, {strokes.back().key, true}});
    }
    moves.insert(moves.end(), releases.begin(), releases.end());
    call.stream.move_keys(moves);
}

void DesktopInput::set_keys(const qmp::Chord& chord, bool down, const Budget& budget) {
    run(budget, [&](Call& call) {
        if (down) {
            const std::vector<Stroke> strokes = call.planner.plan_chord(chord);
            call.stream.move_keys(presses(strokes));
            for (std::size_t i = 0; i < chord.size(); ++i) {
                std::vector<Key>& keys = held_[held_name(chord[i])];
                std::erase(keys, strokes[i].key);
                keys.insert(keys.end(), {strokes[i].alt_gr, strokes[i].shift, strokes[i].key});
            }
            return;
        }
        Held remaining = held_;
        std::vector<KeyMove> pressed;
        for (const qmp::Keysym keysym : chord) {
            for (const Key key : std::exchange(remaining[held_name(keysym)], {})) {
                pressed.push_back({key, true});
            }
            remaining.erase(held_name(keysym));
        }
        // Shift stays down for as long as another held key needs it.
        for (const auto& [keysym, keys] : remaining) {
            for (const Key key : keys) {
                std::erase_if(pressed, [&](const KeyMove& move) { return move.key == key; });
            }
        }
        call.stream.move_keys(releases_of(pressed));
        held_ = remaining;
    });
}

void DesktopInput::type(std::u32string_view text, Millis delay, std::size_t& typed, const Budget& budget) {
    typed = 0;
    const TextKeys wanted = keys_for_text(text);
    if (wanted.keys.empty()) {
        return;
    }
    run(budget, [&](Call& call) {
        call.typed = &typed;
        std::vector<Stroke> strokes = call.planner.plan_text(wanted.keys);
        without_held_keys(call, [&] {
            for (std::size_t done = 0;;) {
                const std::size_t count = type_run(call.stream, strokes, std::span(wanted.keys).subspan(done),
                                                   std::span(wanted.characters).subspan(done), delay);
                strokes.erase(strokes.begin(), strokes.begin() + static_cast<std::ptrdiff_t>(count));
                done += count;
                if (done == wanted.keys.size()) {
                    return;
                }
                call.stream.pause(delay);
                if (strokes.empty()) {
                    strokes = call.planner.plan_text(std::span(wanted.keys).subspan(done));
                }
            }
        });
    });
}

void DesktopInput::paste(const std::string& text, const Budget& budget) {
    if (text.empty()) {
        return;
    }
    run(budget, [&](Call& call) {
        using Kind = wire::desktop::ClassifyFocus::Kind;
        Link& link = desktop_.answering_link(budget);
        const Kind focused = link.call(wire::desktop::ClassifyFocus{}, budget);
        // An application that is behind would use this text for an earlier paste, or paste too late.
        application_.await_handled(budget.at_most(budget.left() * 2 / 3));
        clipboard_.write(text, budget);
        // Some applications fetch each new clipboard text. After this wait, their next fetch is the paste.
        await_events_read(desktop_, budget.at_most(budget.left() / 4));
        Link::PendingReply fetch = link.begin(wire::desktop::AwaitPaste{}, link.session());
        const bool terminal = focused == Kind::Terminal;
        const auto strokes = call.planner.plan_chord(qmp::parse_chord(terminal ? "ctrl+shift+v" : "ctrl+v"));
        without_held_keys(call, [&] { tap(call, strokes); });
        call.stream.drain();
        application_.note_input();
        const bool late = !application_.await_handled(budget.at_most(page_clipboard_time));
        application_.await_handled(budget.at_most(budget.left() * 2 / 3));
        try {
            fetch.get<wire::Done>(budget.at_most(paste_limit));
        } catch (const Error&) {
            throw unconfirmed_paste();
        }
        // Chromium fetches the text once by itself, and a second time for a page that has not come too late.
        if (focused == Kind::Chromium && late &&
            desktop_.try_call(wire::desktop::CountFetches{}, budget).value_or(0) < 2) {
            throw unconfirmed_paste();
        }
        // Terminals fetch the text once to check it, and then again to paste it.
        call.planner.await_application(wire::desktop::AwaitApplication::Which::Focused);
    });
}

void DesktopInput::without_held_keys(Call& call, const std::function<void()>& steps) {
    std::vector<KeyMove> moves;
    moves.reserve(pressed_.keys.size());
    for (const Key key : pressed_.keys) {
        moves.push_back({key, false});
    }
    call.stream.move_keys(moves);
    // Pressing any other key again would type it.
    std::erase_if(held_, [](const auto& held) { return !is_modifier(held.first); });
    steps();
    moves.clear();
    for (const auto& [keysym, keys] : held_) {
        moves.push_back({keys.back(), true});
    }
    call.stream.move_keys(moves);
}

}  // namespace screenhost::machine
