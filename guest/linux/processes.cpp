#include "guest/linux/processes.hpp"

#include <fcntl.h>

#include "guest/linux/folder.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// This limit ends the search if processes multiply while they are being listed.
constexpr std::size_t max_descendants = 4096;

std::string process_folder(pid_t pid) {
    return "/proc/" + std::to_string(pid) + "/";
}

/// Appends the process's children. /proc lists each child under the thread that started it, so read them all.
void add_children(pid_t parent, std::vector<pid_t>& found) {
    try {
        for_each_entry(process_folder(parent) + "task", [&](const dirent& thread) {
            const std::string list = process_file(parent, std::string("task/") + thread.d_name + "/children");
            char* rest = nullptr;
            for (const char* at = list.c_str(); const long child = std::strtol(at, &rest, 10); at = rest) {
                found.push_back(static_cast<pid_t>(child));
            }
        });
    } catch (const wire::Refusal&) {
        return;  // The process has ended.
    }
}

}  // namespace

std::string process_file(pid_t pid, const std::string& name) {
    return read_small_file(process_folder(pid) + name);
}

std::vector<pid_t> descendants_of(pid_t pid) {
    std::vector<pid_t> found;
    add_children(pid, found);
    for (std::size_t next = 0; next < found.size() && found.size() < max_descendants; ++next) {
        add_children(found[next], found);
    }
    return found;
}

bool is_stopped(pid_t pid) {
    // The file begins "PID (NAME) STATE", and the name can hold anything.
    const std::string stat = process_file(pid, "stat");
    const std::string state = stat.substr(stat.rfind(')') + 1, 2);
    return state == " T" || state == " t";
}

std::optional<int> oom_score_of(pid_t pid) {
    const std::string text = process_file(pid, "oom_score_adj");
    return text.empty() ? std::nullopt : std::optional(std::stoi(text));
}

void set_oom_score(pid_t pid, int score) {
    const Fd file(::open((process_folder(pid) + "oom_score_adj").c_str(), O_WRONLY | O_CLOEXEC));
    write_fully(file, std::to_string(score));
}

}  // namespace screenhost::guest
