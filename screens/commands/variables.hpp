#pragma once

#include <algorithm>
#include <string>

#include "common/shape.hpp"
#include "common/text.hpp"

// Lists the environment variables that commands depend on, which secrets must not override.
namespace screenhost::screens {

// A name that ends in '*' stands for all names with that prefix.
inline constexpr std::string_view linux_variables =
    // The account, and the system's libraries.
    "HOME USER LOGNAME SHELL PATH TERM TERMINFO TMPDIR TZ LANG LANGUAGE LC_* LOCPATH GCONV_PATH "
    "GLIBC_TUNABLES LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT LD_DEBUG SCREENHOST "
    // Bash reads these, or sets them itself.
    "_ BASH BASH_* BASHOPTS BASHPID CDPATH ENV EUID GLOBIGNORE GROUPS HOSTNAME IFS LINENO OLDPWD OPTARG "
    "OPTIND POSIXLY_CORRECT PPID PROMPT_COMMAND PS0 PS1 PS2 PS4 PWD RANDOM SECONDS SHELLOPTS SHLVL TMOUT "
    "UID "
    // The desktop's session.
    "DISPLAY XAUTHORITY WAYLAND_DISPLAY XMODIFIERS XDG_* DBUS_* SESSION_MANAGER DESKTOP_SESSION "
    "SSH_AUTH_SOCK GTK_* GDK_* GIO_* AT_SPI_* NO_AT_BRIDGE ACCESSIBILITY_ENABLED QT_QPA_* "
    "QT_ACCESSIBILITY QT_LINUX_ACCESSIBILITY_ALWAYS_ON "
    // Interpreters do not start if one of these has a wrong value.
    "PYTHONHOME PYTHONPATH NODE_OPTIONS PERL5OPT";

/// These names are in lower case, as Windows ignores the case of a name.
inline constexpr std::string_view windows_variables =
    "path pathext comspec windir systemroot systemdrive temp tmp os computername sessionname logonserver "
    "username userdomain userdomain_roamingprofile userprofile homedrive homepath appdata localappdata "
    "public allusersprofile programdata programfiles programw6432 commonprogramfiles commonprogramw6432 "
    "driverdata number_of_processors processor_architecture processor_architew6432 processor_identifier "
    "processor_level processor_revision psmodulepath psexecutionpolicypreference __pslockdownpolicy "
    "screenhost screenhost_script pythonhome pythonpath node_options perl5opt";

inline bool is_listed_variable(std::string_view name, std::string_view list) {
    return std::ranges::any_of(split(list, ' '), [&](std::string_view entry) {
        return entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1)) : name == entry;
    });
}

inline bool is_variable_name(const std::string& name) {
    return !name.empty() && name.size() <= 64 && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
           std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// Whether `name` is a system environment variable on `os`, so that overriding it could break commands.
inline bool is_system_variable(const std::string& name, Os os) {
    return os == Os::Windows ? is_listed_variable(lower_case(name), windows_variables)
                             : is_listed_variable(name, linux_variables);
}

}  // namespace screenhost::screens
