#pragma once

#include "machine/input/input_stream.hpp"

namespace screenhost::machine {

/// Finds the keys to press for one call, and afterwards restores the guest's key map if that was changed.
class KeyPlanner {
public:
    using Stroke = wire::desktop::Stroke;
    using Wanted = wire::desktop::Wanted;

    KeyPlanner(DesktopLink& desktop, InputStream& stream, const Budget& budget)
        : desktop_(desktop), stream_(stream), budget_(budget) {}
    KeyPlanner(const KeyPlanner&) = delete;
    ~KeyPlanner();

    /// Returns strokes for the start of a text, and at least one. They are valid until the next plan.
    std::vector<Stroke> plan_text(std::span<const Wanted> text);
    std::vector<Stroke> plan_chord(const qmp::Chord& chord);
    /// Gives an application a while to catch up with the input.
    void await_application(wire::desktop::AwaitApplication::Which which);
    /// Waits for the key map to be restored, for at most half of the remaining budget.
    void finish();

private:
    std::vector<Stroke> plan(std::span<const Wanted> wanted, wire::desktop::Purpose purpose);
    std::optional<wire::desktop::KeyPlan> ask_guest(const wire::desktop::PlanKeys& request);
    std::vector<Stroke> plan_without_helper(std::span<const Wanted> wanted, wire::desktop::Purpose purpose);

    DesktopLink& desktop_;
    InputStream& stream_;
    const Budget& budget_;
    /// The guest's key map may need to be restored.
    bool must_restore_ = false;
};

/// The modifiers are Shift, Ctrl, Alt, AltGr and Super.
bool is_modifier(qmp::Keysym key);
/// Ctrl, Alt and Super start shortcuts.
bool starts_shortcut(qmp::Keysym key);
/// Returns the name under which a held key is recorded, so that the release of `a` ends a press of `A`.
qmp::Keysym held_name(qmp::Keysym key);
/// Keeps only what is certain under Caps Lock: ASCII, with its letters swapped, and keys that type nothing.
wire::desktop::Layout under_caps_lock(const wire::desktop::Layout& layout);

}  // namespace screenhost::machine
