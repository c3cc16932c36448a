#include "guest/linux/helper/identity.hpp"

#include <tuple>

#include <fcntl.h>
#include <linux/random.h>
#include <sys/ioctl.h>

#include "guest/linux/folder.hpp"
#include "guest/linux/helper/network_card.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

constexpr const char* machine_id_file = "/etc/machine-id";

void set_clock(std::int64_t time_ms) {
    const timespec now{time_ms / 1000, time_ms % 1000 * 1'000'000};
    checked(::clock_settime(CLOCK_REALTIME, &now), "Cannot set the clock");
}

void reseed(const std::string& seed) {
    const Fd pool(::open("/dev/urandom", O_WRONLY | O_CLOEXEC));
    if (!write_fully(pool, seed) || ::ioctl(pool.get(), RNDRESEEDCRNG) != 0) {
        throw system_refusal("Cannot reseed the random pool");
    }
}

/// Rewrites the file in place, which needs no free space and also works if the file is a mount point.
void overwrite(const char* path, const std::string& line) {
    const Fd file(::open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644));
    if (!write_fully(file, line + "\n") ||
        ::ftruncate(file.get(), static_cast<off_t>(line.size() + 1)) != 0) {
        throw system_refusal(std::string("Cannot write ") + path);
    }
}

/// Links the new machine id's journal folder to the old id's. journald keeps writing to the old folder, while
/// journalctl looks in the new one.
void follow_journal(const std::string& old_id, const std::string& new_id) {
    for (const std::string folder : {"/var/log/journal/", "/run/log/journal/"}) {
        const std::string earlier = link_target(folder + old_id);
        if (!old_id.empty() && ::access((folder + old_id).c_str(), F_OK) == 0) {
            std::ignore = ::symlink((earlier.empty() ? old_id : earlier).c_str(), (folder + new_id).c_str());
        }
    }
}

/// Puts the new hostname into each browser's profile lock, which is a symlink to "HOST-PID". With the old
/// hostname there, the browser would refuse the profile as being in use on another computer.
void follow_browser_locks(const User& user, const std::string& hostname) {
    const AsUser rights(user);
    for (const char* browser : {"chromium", "google-chrome"}) {
        const std::string lock = user.home + "/.config/" + browser + "/SingletonLock";
        const std::string holder = link_target(lock);
        if (const std::size_t pid = holder.rfind('-');
            pid != std::string::npos && ::unlink(lock.c_str()) == 0) {
            std::ignore = ::symlink((hostname + holder.substr(pid)).c_str(), lock.c_str());
        }
    }
}

void take_names(const wire::TakeIdentity& identity, SessionFinder& sessions) {
    const std::string old_id = read_small_file(machine_id_file).substr(0, identity.machine_id.size());
    if (old_id == identity.machine_id) {
        return;
    }
    checked(::sethostname(identity.hostname.data(), identity.hostname.size()), "Cannot set the hostname");
    overwrite("/etc/hostname", identity.hostname);
    follow_browser_locks(sessions.current().user, identity.hostname);
    follow_journal(old_id, identity.machine_id);
    // Write the machine id last. The check above takes it as proof that all the other steps are done.
    overwrite(machine_id_file, identity.machine_id);
}

}  // namespace

void answer_identity_requests(Server& server, SessionFinder& sessions) {
    server.handle<wire::TakeIdentity>([&sessions](const wire::TakeIdentity& identity) {
        set_clock(identity.time_ms);
        reseed(identity.seed);
        try {
            take_names(identity, sessions);
            return std::string();
        } catch (const wire::Refusal& refusal) {
            // Return the error instead of failing the request. The screen must stay usable even if the user
            // has made /etc/hostname or /etc/machine-id unwritable.
            return std::string(refusal.what());
        }
    });
    server.handle<wire::TakeAddress>(take_address);
}

}  // namespace screenhost::guest
