#include "cli/client/copy.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/client/progress.hpp"
#include "cli/commands.hpp"
#include "cli/front/full_program.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/system/fd.hpp"

namespace screenhost::cli {
namespace {

namespace fs = std::filesystem;

void upload_file(GuestFiles& guest, const fs::path& from, const fs::path& to) {
    const Fd file = from == "-" ? Fd(::dup(STDIN_FILENO)) : open_file(from, O_RDONLY);
    HttpRequest request{"PUT", guest.url("/files", to)};
    std::optional<Progress> progress;
    if (from != "-" && fs::is_regular_file(from)) {
        request.url += fmt::format("&mode={:04o}",
                                   static_cast<unsigned>(fs::status(from).permissions() & fs::perms::all));
    }
    request.source = [&](char* buffer, std::size_t size) {
        const ssize_t got = ::read(file.get(), buffer, size);
        if (got < 0) {
            throw errno_error("Cannot read '" + from.string() + "'");
        }
        if (!progress && from != "-" && fs::is_regular_file(from)) {
            progress.emplace(Tally{.bytes = static_cast<std::int64_t>(fs::file_size(from))});
        }
        if (progress) {
            progress->add_bytes(static_cast<std::size_t>(got));
        }
        return static_cast<std::size_t>(got);
    };
    guest.remote.send(request);
}

void copy_file_in(GuestFiles& guest, const fs::path& from, const fs::path& to) {
    const bool ends_in_name = to.has_filename() && to != ".";
    if (ends_in_name && (from == "-" || !fs::is_regular_file(from))) {
        // A pipe cannot be read a second time.
        return upload_file(guest, from, to);
    }
    if (!ends_in_name || !guest.unless_folder(to, [&] { upload_file(guest, from, to); })) {
        upload_file(guest, from, to / from.filename());
    }
}

void download_file(GuestFiles& guest, const fs::path& from, fs::path to) {
    fs::path draft;
    const ScopeGuard tidy([&] { fs::remove(draft); });
    Fd file;
    std::optional<Progress> progress;
    const auto open_target = [&](const ReplyHeaders& headers) {
        if (to != "-" && (!to.has_filename() || fs::is_directory(to))) {
            make_local_folder(to);
            to = local_path_in(to, from.filename());
        }
        if (to == "-" || fs::is_other(to)) {
            file = to == "-" ? Fd(::dup(STDOUT_FILENO)) : open_file(to, O_WRONLY);
            return;
        }
        // Download to a temporary file and rename it, so that a failed copy leaves the old file intact.
        to = fs::weakly_canonical(fs::absolute(to));
        draft = to.parent_path() / (".screenhost-" + random_text(8));
        file = open_file(draft, O_WRONLY | O_CREAT | O_EXCL,
                         fs::exists(to) ? static_cast<unsigned>(fs::status(to).permissions()) : 0666);
        progress.emplace(Tally{.bytes = number_in(headers, "content-length")});
    };
    const auto write_piece = [&](std::string_view bytes) {
        write_all(file, bytes);
        if (progress) {
            progress->add_bytes(bytes.size());
        }
    };
    guest.remote.send(
        {.method = "GET", .url = guest.url("/files", from), .sink = write_piece, .on_headers = open_target});
    if (!draft.empty()) {
        fs::rename(draft, to);
    }
}

/// Copies a file. Returns false, having copied nothing, if `from` is a folder.
bool copy_unless_folder(const CopyEnd& from, const CopyEnd& to) {
    const bool is_upload = from.screen.empty();
    if (is_upload ? from.path != "-" && fs::is_directory(from.path)
                  : !from.path.has_filename() || folder_name(from.path).empty()) {
        return false;
    }
    GuestFiles guest(from.screen + to.screen);
    if (is_upload) {
        copy_file_in(guest, from.path, to.path);
        return true;
    }
    return guest.unless_folder(from.path, [&] { download_file(guest, from.path, to.path); });
}

}  // namespace

void add_copy_command(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("cp", "Copy a file or a folder to or from a screen");
    const CLI::Option* source = command.add_option("from", "A path, SCREEN:PATH, or - for stdin")->required();
    const CLI::Option* target =
        command.add_option("to", "The copy's path or a folder to put it in, SCREEN:PATH, or - for stdout")
            ->required();
    command.add_flag("-r,--recursive")->description("Accepted out of habit. Folders are always copied whole");
    command.callback([=] {
        const CopyEnd from(source->as<std::string>());
        const CopyEnd to(target->as<std::string>());
        if (from.screen.empty() == to.screen.empty()) {
            throw Error(Code::InvalidArgument,
                        "Exactly one of the two paths must be on a screen, as SCREEN:PATH.");
        }
        if (!copy_unless_folder(from, to)) {
            become_full_program({"copy-folder", "--", source->as<std::string>(), target->as<std::string>()});
        }
    });
}

}  // namespace screenhost::cli
