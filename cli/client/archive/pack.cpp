#include "cli/client/archive/pack.hpp"

#include <array>

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include "common/error.hpp"

namespace screenhost::cli {

namespace fs = std::filesystem;

namespace {

int discard_writer(archive* writer) {
    // Otherwise libarchive would first pad an unfinished file to its full size, in our memory.
    archive_write_fail(writer);
    return archive_write_free(writer);
}

}  // namespace

FolderPacker::FolderPacker(fs::path folder)
    : folder_(std::move(folder)), writer_(archive_write_new(), discard_writer) {
    const auto list = [this](const fs::path& parent) {
        std::error_code failure;
        const fs::directory_iterator children(folder_ / parent, failure);
        if (failure) {
            throw Error(Code::InvalidArgument,
                        "Cannot list '" + (folder_ / parent).string() + "': " + failure.message());
        }
        for (const fs::directory_entry& child : children) {
            struct stat status{};
            if (::lstat(child.path().c_str(), &status) != 0) {
                throw errno_error("Cannot read '" + child.path().string() + "'");
            }
            if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)) {
                status.st_size = S_ISREG(status.st_mode) ? status.st_size : 0;
                total_.bytes += status.st_size;
                entries_.push_back({parent / child.path().filename(), status});
            } else {
                skipped_.push_back(child.path());
            }
        }
    };
    list({});
    // The list grows as we go through it, which puts each folder before its contents.
    for (std::size_t next = 0; next < entries_.size(); ++next) {
        if (S_ISDIR(entries_[next].status.st_mode)) {
            list(fs::path(entries_[next].name));
        }
    }
    total_.entries = std::ssize(entries_);

    const auto append = [](archive* /*writer*/, void* packed, const void* bytes, std::size_t size) {
        static_cast<std::string*>(packed)->append(static_cast<const char*>(bytes), size);
        return static_cast<la_ssize_t>(size);
    };
    // GNU's format stores names as plain bytes. The pax format would convert them by the locale.
    check(archive_write_set_format_gnutar(writer_.get()) == ARCHIVE_OK &&
          archive_write_set_bytes_per_block(writer_.get(), 0) == ARCHIVE_OK &&
          archive_write_open(writer_.get(), &packed_, nullptr, append, nullptr) == ARCHIVE_OK);

    // The folder itself comes first, so that the copy of a private folder is private too.
    Entry top{"."};
    if (::stat(folder_.c_str(), &top.status) != 0) {
        throw errno_error("Cannot read '" + folder_.string() + "'");
    }
    begin_entry(top);
}

std::size_t FolderPacker::read(std::span<char> buffer) try {
    while (packed_.size() < buffer.size() && !has_ended_) {
        if (bytes_left_ > 0) {
            add_file_data();
        } else if (done_.entries < total_.entries) {
            begin_entry(entries_[done_.entries++]);
        } else {
            check(archive_write_close(writer_.get()) == ARCHIVE_OK);
            has_ended_ = true;
        }
    }
    const std::size_t count = packed_.copy(buffer.data(), buffer.size());
    packed_.erase(0, count);
    return count;
} catch (const fs::filesystem_error& failure) {
    throw Error(Code::InvalidArgument,
                "Cannot read '" + failure.path1().string() + "': " + failure.code().message());
}

void FolderPacker::begin_entry(const Entry& entry) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_copy_pathname(header.get(), entry.name.c_str());
    archive_entry_set_mode(header.get(), entry.status.st_mode & (S_IFMT | 0777));
    archive_entry_set_mtime(header.get(), entry.status.st_mtime, 0);
    struct stat opened{};
    if (S_ISLNK(entry.status.st_mode)) {
        archive_entry_copy_symlink(header.get(), fs::read_symlink(folder_ / entry.name).c_str());
    } else if (S_ISREG(entry.status.st_mode)) {
        // The file may have grown since it was listed.
        file_ = open_file(folder_ / entry.name, O_RDONLY | O_NOFOLLOW);
        ::fstat(file_.get(), &opened);
    }
    archive_entry_set_size(header.get(), opened.st_size);
    bytes_left_ = static_cast<std::size_t>(opened.st_size);
    check(archive_write_header(writer_.get(), header.get()) == ARCHIVE_OK);
}

void FolderPacker::add_file_data() {
    std::array<char, 64 << 10> piece;
    const ssize_t count = ::read(file_.get(), piece.data(), std::min(piece.size(), bytes_left_));
    if (count <= 0) {
        const std::string what =
            "Cannot read '" + (folder_ / entries_[done_.entries - 1].name).string() + "'";
        throw count < 0 ? errno_error(what) : Error(Code::Internal, what + ": it shrank during the copy");
    }
    check(archive_write_data(writer_.get(), piece.data(), static_cast<std::size_t>(count)) == count);
    bytes_left_ -= static_cast<std::size_t>(count);
    done_.bytes += count;
}

void FolderPacker::check(bool succeeded) const {
    if (!succeeded) {
        const char* cause = archive_error_string(writer_.get());
        throw Error(Code::Internal,
                    "Cannot pack '" + folder_.string() + "': " + (cause != nullptr ? cause : ""));
    }
}

}  // namespace screenhost::cli
