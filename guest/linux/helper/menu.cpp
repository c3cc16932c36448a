#include "guest/linux/helper/menu.hpp"

#include <algorithm>

#include "guest/linux/folder.hpp"
#include "guest/linux/system.hpp"
#include "guest/linux/text.hpp"

namespace screenhost::guest {
namespace {

constexpr std::string_view entry_suffix = ".desktop";

/// Splits the text at the separator, and leaves out empty parts.
std::vector<std::string> parts_of(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find(separator));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
        if (!part.empty()) {
            parts.emplace_back(part);
        }
    }
    return parts;
}

std::string session_variable(const UserSession& session, std::string_view name,
                             const std::string& otherwise) {
    const auto found = std::find_if(session.env.rbegin(), session.env.rend(),
                                    [&](const wire::Variable& variable) { return variable.name == name; });
    return found == session.env.rend() || found->value.empty() ? otherwise : found->value;
}

/// Turns a .desktop file's Exec value into a shell command, by undoing its escapes and removing placeholders
/// such as %f. The quoting is already the shell's.
std::string shell_line(const std::string& exec) {
    std::string line;
    for (std::size_t i = 0; i < exec.size(); ++i) {
        const bool pair = exec[i] == '%' || exec.compare(i, 2, R"(\\)") == 0;
        if (!pair || exec[i + 1] == exec[i]) {
            line.push_back(exec[i]);
        }
        i += pair ? 1 : 0;
    }
    return line;
}

/// Parses a .desktop file. Returns nothing if the desktop's menu would not show it.
std::optional<MenuEntry> read_entry(const std::string& id, const std::string& path) {
    const std::string text = read_small_file(path);
    const std::size_t end = text.find("\n[", text.find("[Desktop Entry]"));
    // Look up single fields instead of parsing the whole file, most of which is translations.
    const auto value = [&](const std::string& key) {
        const std::size_t at = text.find("\n" + key + "=");
        if (at >= end) {
            return std::string();
        }
        const std::size_t from = at + key.size() + 2;
        std::string line = text.substr(from, text.find('\n', from) - from);
        line.erase(line.find_last_not_of(" \t\r") + 1);
        return line.erase(0, line.find_first_not_of(" \t"));
    };
    const auto label = [&](const std::string& bytes) { return as_utf8(bytes).substr(0, 300); };

    const std::string exec = value("Exec");
    if (value("Type") != "Application" || exec.empty() || value("NoDisplay") == "true" ||
        value("Hidden") == "true") {
        return std::nullopt;
    }
    std::string window_class = value("StartupWMClass");
    // Without StartupWMClass, guess that the class is the program's name. Make no guess if the command has
    // options, since it then opens some other window of the program, such as its settings.
    if (window_class.empty() && exec.find(" -") == std::string::npos) {
        window_class = name_in_folder(exec.substr(0, exec.find(' ')));
    }
    return MenuEntry{{id, label(value("Name")), label(value("Comment")),
                      parts_of(label(value("Categories")), ';'), label(window_class)},
                     (value("Terminal") == "true" ? "x-terminal-emulator -e " : "") + shell_line(exec),
                     value("Path")};
}

/// Adds the folder's .desktop files to `paths` by id, keeping any id that is already there. A file in a
/// subfolder gets the id "subfolder-name".
void find_entries(const std::string& folder, const std::string& id_prefix,
                  std::map<std::string, std::string>& paths) {
    if (::access(folder.c_str(), F_OK) != 0) {
        return;
    }
    try {
        for_each_entry(folder, [&](const dirent& file) {
            const std::string name = file.d_name;
            if (file.d_type == DT_DIR) {
                find_entries(folder + "/" + name, id_prefix + name + "-", paths);
            } else if (name.ends_with(entry_suffix)) {
                paths.emplace(as_utf8(id_prefix + name.substr(0, name.size() - entry_suffix.size())),
                              folder + "/" + name);
            }
        });
    } catch (const wire::Refusal&) {
        return;  // The desktop's own menu cannot read this folder either.
    }
}

}  // namespace

std::map<std::string, MenuEntry> read_menu(const UserSession& session) {
    const AsUser rights(session.user);
    // The user's folder comes first, so that its entries override system entries with the same id.
    const std::string folders =
        session_variable(session, "XDG_DATA_HOME", session.user.home + "/.local/share") + ":" +
        session_variable(session, "XDG_DATA_DIRS", "/usr/local/share:/usr/share");
    std::map<std::string, std::string> paths;
    for (const std::string& folder : parts_of(folders, ':')) {
        find_entries(folder + "/applications", "", paths);
    }
    std::map<std::string, MenuEntry> menu;
    for (const auto& [id, path] : paths) {
        if (std::optional<MenuEntry> entry = read_entry(id, path)) {
            menu.emplace(id, std::move(*entry));
        }
    }
    return menu;
}

}  // namespace screenhost::guest
