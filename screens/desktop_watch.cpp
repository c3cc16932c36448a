#include "screens/desktop_watch.hpp"

namespace screenhost::screens {

void watch_desktop(Screen& screen) {
    const std::shared_ptr<machine::Machine> machine = screen.machine();
    const machine::DesktopFacts facts = machine ? machine->desktop_facts() : machine::DesktopFacts();
    // The row is read second, so that a later boot's session is not taken for this incarnation's.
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
        screen.update(Saving::Eventually, [](Status& status) {
            status.event = {EventKind::DesktopRestarted,
                            {},
                            "the desktop's session ended and started again, so its windows have closed"};
        });
    }
}

}  // namespace screenhost::screens
