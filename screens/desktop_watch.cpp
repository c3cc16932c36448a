#include "screens/desktop_watch.hpp"

namespace screenhost::screens {

void watch_desktop(Screen& screen, History& history) {
    const std::shared_ptr<machine::Machine> machine = screen.machine();
    const machine::DesktopFacts facts = machine ? machine->desktop_facts() : machine::DesktopFacts();
    // Read second, so that the session of a later boot is not compared with one of this incarnation.
    const ScreenRow row = screen.row();
    if (row.state != State::Running || machine != screen.machine()) {
        return;
    }
    if (facts.size) {
        screen.desktop = *facts.size;
    }
    if (facts.session == 0) {
        return;
    }
    const DesktopSession before = std::exchange(screen.desktop_session, {row.incarnation, facts.session});
    if (before.incarnation == row.incarnation && before.id != facts.session) {
        history.add_event(screen, "desktop.restarted", {},
                          "the desktop's session ended and started again, so its windows have closed");
    }
}

}  // namespace screenhost::screens
