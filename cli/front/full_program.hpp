#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <unistd.h>

#include "common/error.hpp"

namespace screenhost::cli {

/// Replaces this program with screenhost-full, and gives it the arguments.
[[noreturn]] inline void become_full_program(std::vector<std::string> arguments) {
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path built = folder / "screenhost-full";
    const std::filesystem::path installed = folder.parent_path() / "libexec/screenhost/screenhost-full";
    const std::filesystem::path& program = exists(built) || !exists(installed) ? built : installed;
    // It keeps the name that this program was called by, which is what `ps` shows.
    arguments.insert(arguments.begin(), program_invocation_name);
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
    ::execv(program.c_str(), argv.data());
    throw errno_error("This command needs '" + program.string() + "'");
}

}  // namespace screenhost::cli
