#include <fmt/format.h>

#include "common/text.hpp"
#include "machine/input/desktop_input.hpp"

namespace screenhost::machine {
namespace {

using wire::desktop::Stroke;
using wire::desktop::Wanted;

/// The most key events per report. Linux splits longer ones, which could separate a press from its release.
constexpr std::size_t max_report_events = 8;
/// The most characters per request to the guest's helper, so no more are typed after a call is cancelled.
constexpr std::size_t max_injected_characters = 16;
/// How long an application has to fetch the clipboard after it has read the paste shortcut.
constexpr auto paste_limit = 5s;
/// A page that takes longer to handle a paste may miss it: Chromium allows clipboard access for only 5 s.
constexpr auto page_clipboard_time = 4s;

Error unconfirmed_paste() {
    return {Code::OutcomeUnknown,
            "The paste keys were pressed, but the application has not asked for the text. It may be busy, or "
            "have no text field in focus. Check the screen before you paste again."};
}

struct TextKeys {
    std::vector<Wanted> keys;
    /// For each entry in `keys`, how many characters it stands for: two for "\r\n", and otherwise one.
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
    // Without acknowledgements, send strokes singly: the keyboard may be PS/2, whose queue holds just one.
    const bool singly = delay > 0ms || stream.session() == 0;
    std::vector<KeyMove> report;
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        const Stroke& stroke = strokes[i];
        // Keep Shift and AltGr down across consecutive strokes, since each change wakes every application.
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

/// Types the leading strokes that all use the same method (keyboard or guest helper). Returns how many.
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
    // If the chord's last key is already held down, release it and press it again.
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
        // Let the application catch up first. It might use this text for an earlier paste, or paste too late.
        application_.await_handled(budget.at_most(budget.left() * 2 / 3));
        clipboard_.write(text, budget);
        // Some applications fetch the clipboard whenever it changes. Wait, so the next fetch is the paste.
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
        // Chromium always fetches the text once. Only a second fetch shows that a slow page received it.
        if (focused == Kind::Chromium && late &&
            desktop_.try_call(wire::desktop::CountFetches{}, budget).value_or(0) < 2) {
            throw unconfirmed_paste();
        }
        // Wait for the application once more: terminals fetch the text to check it, then again to paste it.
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
    // Only modifiers are pressed again afterwards, since pressing any other key would type it.
    std::erase_if(held_, [](const auto& held) { return !is_modifier(held.first); });
    steps();
    moves.clear();
    for (const auto& [keysym, keys] : held_) {
        moves.push_back({keys.back(), true});
    }
    call.stream.move_keys(moves);
}

}  // namespace screenhost::machine
