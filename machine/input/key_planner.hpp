#pragma once

#include "machine/input/input_stream.hpp"

namespace screenhost::machine {

/// Finds the keys for one call, and has the guest's keyboard put back as it was afterwards.
class KeyPlanner {
public:
    using Stroke = wire::desktop::Stroke;
    using Wanted = wire::desktop::Wanted;

    KeyPlanner(DesktopLink& desktop, InputStream& stream, const Budget& budget)
        : desktop_(desktop), stream_(stream), budget_(budget) {}
    KeyPlanner(const KeyPlanner&) = delete;
    ~KeyPlanner();

    /// Strokes for the start of a text: one at least. They hold until the next plan.
    std::vector<Stroke> plan_text(std::span<const Wanted> text);
    std::vector<Stroke> plan_chord(const qmp::Chord& chord);
    /// Gives an application a while to catch up with the input.
    void await_application(wire::desktop::AwaitApplication::Which which);
    /// Waits, within reason, until the keyboard is as it was.
    void finish();

private:
    std::vector<Stroke> plan(std::span<const Wanted> wanted, wire::desktop::Purpose purpose);
    std::optional<wire::desktop::KeyPlan> ask_guest(const wire::desktop::PlanKeys& request);
    std::vector<Stroke> plan_alone(std::span<const Wanted> wanted, wire::desktop::Purpose purpose);

    DesktopLink& desktop_;
    InputStream& stream_;
    const Budget& budget_;
    bool changed_ = false;
};

/// Shift, Ctrl, Alt, AltGr or Super.
bool is_modifier(qmp::Keysym key);
/// Ctrl, Alt or Super.
bool starts_shortcut(qmp::Keysym key);
/// So that the release of `a` ends a press of `A`.
qmp::Keysym held_name(qmp::Keysym key);
/// Keeps only what is certain under Caps Lock: ASCII, with its letters swapped, and keys that type nothing.
wire::desktop::Layout under_caps_lock(const wire::desktop::Layout& layout);

}  // namespace screenhost::machine
