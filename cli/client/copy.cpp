#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/client/remote.hpp"
#include "cli/commands.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/system/fd.hpp"

namespace screenhost::cli {
namespace {

namespace fs = std::filesystem;

/// One side of a copy: a local path, or SCREEN:PATH.
struct CopyEnd {
    explicit CopyEnd(const std::string& text) : path(text) {
        if (const std::size_t colon = text.find(':'); colon < text.find('/')) {
            screen = text.substr(0, colon);
            path = text.substr(colon + 1);
        }
    }

    std::string url(Remote& remote) const {
        return remote.screen_path(screen) + "/files?path=" + percent_encode(path.string());
    }

    std::string screen;
    fs::path path;
};

void copy_in(const fs::path& from, CopyEnd to) {
    if (fs::is_directory(from)) {
        throw Error(Code::InvalidArgument,
                    fmt::format("'{}' is a folder. Pack it with tar, and copy that.", from.string()));
    }
    if (!to.path.has_filename() || to.path == ".") {
        to.path /= from.filename();
    }
    const Fd file = from == "-" ? Fd(::dup(STDIN_FILENO)) : open_file(from, O_RDONLY);
    Remote remote;
    HttpRequest request{"PUT", to.url(remote)};
    if (from != "-" && fs::is_regular_file(from)) {
        request.url += fmt::format("&mode={:04o}",
                                   static_cast<unsigned>(fs::status(from).permissions() & fs::perms::all));
    }
    request.source = [&](char* buffer, std::size_t size) {
        const ssize_t got = ::read(file.get(), buffer, size);
        if (got < 0) {
            throw errno_error("Cannot read '" + from.string() + "'");
        }
        return static_cast<std::size_t>(got);
    };
    remote.send(request);
}

void copy_out(const CopyEnd& from, fs::path to) {
    Remote remote;
    const auto download = [&](const Fd& file) {
        remote.send({.method = "GET", .url = from.url(remote), .sink = [&](std::string_view bytes) {
                         write_all(file, bytes);
                     }});
    };
    if (fs::is_directory(to)) {
        to /= from.path.filename();
    }
    if (to == "-" || fs::is_other(to)) {
        return download(to == "-" ? Fd(::dup(STDOUT_FILENO)) : open_file(to, O_WRONLY));
    }
    // Download to a temporary file and rename it, so that a failed copy leaves the old file intact.
    to = fs::weakly_canonical(fs::absolute(to));
    const fs::path draft = to.parent_path() / (".screenhost-" + random_text(8));
    const ScopeGuard tidy([&] { fs::remove(draft); });
    download(open_file(draft, O_WRONLY | O_CREAT | O_EXCL,
                       fs::exists(to) ? static_cast<unsigned>(fs::status(to).permissions()) : 0666));
    fs::rename(draft, to);
}

}  // namespace

void add_copy_command(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("cp", "Copy a file to or from a screen");
    const CLI::Option* source = command.add_option("from", "A file, SCREEN:PATH, or - for stdin")->required();
    const CLI::Option* target =
        command.add_option("to", "A file, SCREEN:PATH, a folder ending in /, or - for stdout")->required();
    command.callback([=] {
        const CopyEnd from(source->as<std::string>());
        const CopyEnd to(target->as<std::string>());
        if (from.screen.empty() == to.screen.empty()) {
            throw Error(Code::InvalidArgument,
                        "Exactly one of the two paths must be on a screen, as SCREEN:PATH.");
        }
        from.screen.empty() ? copy_in(from.path, to) : copy_out(from, to.path);
    });
}

}  // namespace screenhost::cli
