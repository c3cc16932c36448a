#include "guest/linux/helper/user.hpp"

#include <array>
#include <cstdio>
#include <memory>

#include <grp.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

constexpr auto unchanged_id = static_cast<uid_t>(-1);

/// A static program cannot load the C library's name services, so this reads /etc/passwd and /etc/group
/// directly.
template <typename Record, typename Visit>
void for_each_record(const char* path, int (*read)(FILE*, Record*, char*, std::size_t, Record**),
                     Visit visit) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path, "re"), std::fclose);
    std::array<char, 32768> text;
    Record record{};
    Record* found = nullptr;
    while (file && read(file.get(), &record, text.data(), text.size(), &found) == 0) {
        visit(record);
    }
}

// This makes raw system calls, since the C library's wrappers would change every thread of the process.
bool set_identity(const User& user, bool for_good) {
    const uid_t uid = for_good ? user.uid : unchanged_id;
    const gid_t gid = for_good ? user.gid : unchanged_id;
    return ::syscall(SYS_setgroups, user.groups.size(), user.groups.data()) == 0 &&
           ::syscall(SYS_setresgid, gid, user.gid, gid) == 0 &&
           ::syscall(SYS_setresuid, uid, user.uid, uid) == 0;
}

}  // namespace

bool is_person(uid_t uid) {
    return uid >= 1000 && uid < 60000;
}

User find_user(std::optional<uid_t> uid) {
    std::optional<User> user;
    for_each_record("/etc/passwd", ::fgetpwent_r, [&](const passwd& entry) {
        if (!user && (uid ? entry.pw_uid == *uid : is_person(entry.pw_uid))) {
            user =
                User{entry.pw_name, entry.pw_uid, entry.pw_gid, {entry.pw_gid}, entry.pw_dir, entry.pw_shell};
        }
    });
    if (!user) {
        throw wire::Refusal(wire::Fault::Unavailable,
                            "The guest's /etc/passwd has no desktop user. Use an image that has one.");
    }
    for_each_record("/etc/group", ::fgetgrent_r, [&](const group& entry) {
        for (char** member = entry.gr_mem; *member != nullptr; ++member) {
            if (user->name == *member && entry.gr_gid != user->gid) {
                user->groups.push_back(entry.gr_gid);
            }
        }
    });
    return *user;
}

std::string absolute_path(const User& user, const std::string& path) {
    if (path.starts_with('/')) {
        return path;
    }
    if (path.empty() || path == "~") {
        return user.home;
    }
    return user.home + "/" + (path.starts_with("~/") ? path.substr(2) : path);
}

bool become(const User& user) {
    return set_identity(user, true);
}

AsUser::AsUser(const User& user) {
    if (!set_identity(user, false)) {
        throw system_refusal("Cannot act as the desktop user");
    }
}

AsUser::~AsUser() {
    ::syscall(SYS_setresuid, unchanged_id, 0, unchanged_id);
    set_identity(User{}, false);
}

}  // namespace screenhost::guest
