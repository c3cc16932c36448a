#include <array>
#include <future>

#include <fcntl.h>

#include "cli/client/archive/pack.hpp"
#include "cli/client/archive/unpack.hpp"
#include "cli/client/copy.hpp"
#include "cli/client/progress.hpp"
#include "cli/client/streams/local_io.hpp"

namespace screenhost::cli {
namespace {

namespace fs = std::filesystem;

void upload_folder(GuestFiles& guest, const fs::path& from, fs::path to) {
    FolderPacker packer(from);
    for (const fs::path& path : packer.skipped()) {
        print_notice(
            fmt::format("'{}' is left out, since it is not a file, a folder or a link", path.string()));
    }
    if (const fs::path name = folder_name(from);
        !name.empty() && (!to.has_filename() || guest.is_folder(to))) {
        to /= name;
    }
    Progress progress(packer.total());
    guest.remote.send({.method = "PUT",
                       .url = guest.url("/archive", to),
                       .headers = {{"Content-Type", "application/x-tar"}},
                       .source = [&](char* buffer, std::size_t size) {
                           const std::size_t count = packer.read({buffer, size});
                           progress.show(packer.done());
                           return count;
                       }});
}

/// A new folder gets the guest's mode, as the folders in it do.
Fd open_target_folder(const fs::path& from, fs::path to, const ReplyHeaders& headers) {
    if (!to.has_filename() || fs::is_directory(to)) {
        to = local_path_in(to, folder_name(from));
    }
    const bool is_new = !fs::exists(fs::symlink_status(to));
    make_local_folder(to);
    if (const auto mode = headers.find("screenhost-archive-mode"); is_new && mode != headers.end()) {
        const auto allowed = static_cast<fs::perms>(std::strtol(mode->second.c_str(), nullptr, 8));
        fs::permissions(to, (fs::perms::group_all | fs::perms::others_all) & ~allowed,
                        fs::perm_options::remove);
    }
    return open_file(to, O_PATH | O_DIRECTORY);
}

/// libcurl hands out bytes and libarchive asks for them, so the two run on two threads with a pipe between.
void download_folder(GuestFiles& guest, const fs::path& from, const fs::path& to) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw errno_error("Cannot make a pipe");
    }
    std::future<void> unpacking;
    Fd reading(ends[0]);
    Fd writing(ends[1]);
    ::fcntl(writing.get(), F_SETPIPE_SZ, 1 << 20);
    const auto start_unpacking = [&](const ReplyHeaders& headers) {
        const Tally total{number_in(headers, "screenhost-archive-entries"),
                          number_in(headers, "screenhost-archive-bytes")};
        // The thread owns the pipe's reading end, so a failure there ends the download too.
        const auto unpack = [total](Fd stream, Fd target) {
            Progress progress(total);
            unpack_archive(stream, target, [&](Tally done) { progress.show(done); });
        };
        unpacking =
            std::async(std::launch::async, unpack, std::move(reading), open_target_folder(from, to, headers));
    };
    const auto pass_on = [&](std::string_view bytes) {
        // If unpacking has stopped without an error, these bytes are only padding after the archive's end.
        if (!write_output(writing.get(), bytes) && unpacking.valid()) {
            unpacking.get();
        }
    };
    guest.remote.send({.method = "GET",
                       .url = guest.url("/archive", from),
                       .sink = pass_on,
                       .on_headers = start_unpacking});
    writing = Fd();
    if (unpacking.valid()) {
        unpacking.get();
    }
}

void print_archive(GuestFiles& guest, const fs::path& from) {
    const Fd output(::dup(STDOUT_FILENO));
    const auto print = [&](std::string_view bytes) { write_all(output, bytes); };
    guest.remote.send({.method = "GET", .url = guest.url("/archive", from), .sink = print});
}

}  // namespace

void copy_folder(const CopyEnd& from, const CopyEnd& to) {
    GuestFiles guest(from.screen + to.screen);
    if (from.screen.empty()) {
        upload_folder(guest, from.path, to.path);
    } else if (to.path == "-") {
        print_archive(guest, from.path);
    } else {
        download_folder(guest, from.path, to.path);
    }
}

}  // namespace screenhost::cli
