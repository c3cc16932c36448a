#include "cli/client/archive/unpack.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"

namespace screenhost::cli {
namespace {

/// libarchive parses the stream, and this class makes the files. It opens one name at a time, relative to an
/// open folder and never through a link, so no entry and no other process can redirect it between a check and
/// a write.
class Unpacker {
public:
    Unpacker(const Fd& target, const std::function<void(Tally)>& on_progress)
        : target_(target), on_progress_(on_progress) {}

    void run(const Fd& stream) {
        archive_read_support_format_tar(reader_.get());
        check_read(archive_read_open_fd(reader_.get(), stream.get(), 256 << 10));
        for (archive_entry* entry = nullptr;
             check_read(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;) {
            add(entry);
            ++done_.entries;
            on_progress_(done_);
        }
    }

private:
    void add(archive_entry* entry) {
        const char* name = archive_entry_pathname(entry);
        name_ = name != nullptr ? name : "";
        std::vector<std::string> parts = split(name_, '/');
        if (name_.starts_with('/') || std::ranges::count(parts, "..") > 0) {
            refuse("it leads out of the folder");
        }
        std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });

        const mode_t type = archive_entry_hardlink(entry) == nullptr ? archive_entry_filetype(entry) : 0;
        // This drops the setuid, setgid and sticky bits. The umask applies too.
        const mode_t mode = archive_entry_perm(entry) & 0777;
        if (type == AE_IFDIR) {
            enter(parts, mode);
            return;
        }
        if (type != AE_IFREG && type != AE_IFLNK) {
            refuse("it is not a file, a folder or a symbolic link");
        }
        if (parts.empty()) {
            refuse("it would replace the folder itself");
        }
        const std::string leaf = std::move(parts.back());
        parts.pop_back();
        enter(parts, 0777);
        type == AE_IFREG ? add_file(entry, leaf, mode) : add_link(entry, leaf);
    }

    /// Opens a folder as `folder_`, and makes what is missing of its path. `mode` is for its last part.
    void enter(const std::vector<std::string>& parts, mode_t mode) {
        if (folder_ && parts == folder_parts_) {
            return;
        }
        folder_ = Fd(::fcntl(target_.get(), F_DUPFD_CLOEXEC, 0));
        for (const std::string& part : parts) {
            const auto open_part = [&] {
                return Fd(
                    ::openat(folder_.get(), part.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
            };
            Fd next = open_part();
            if (!next && errno == ENOENT) {
                // We must be able to fill the folder, even if it was read-only in the guest.
                check_call(
                    ::mkdirat(folder_.get(), part.c_str(), &part == &parts.back() ? mode | 0700 : 0777));
                next = open_part();
            }
            if (!next) {
                refuse(errno == ENOTDIR ? "a link or a file is in the place of a folder"
                                        : std::strerror(errno));
            }
            folder_ = std::move(next);
        }
        folder_parts_ = parts;
    }

    /// Calls `create` with a draft's name, then `fill`, and renames the draft to `leaf`. So an interrupted
    /// copy leaves no short file, and a link in its place is replaced instead of being written through.
    void create_or_replace(const std::string& leaf, const std::function<int(const char*)>& create,
                           const std::function<void()>& fill) {
        check_call(create(draft_.c_str()));
        ScopeGuard remove_part([&] { ::unlinkat(folder_.get(), draft_.c_str(), 0); });
        fill();
        check_call(::renameat(folder_.get(), draft_.c_str(), folder_.get(), leaf.c_str()));
        remove_part.dismiss();
    }

    void add_file(archive_entry* entry, const std::string& leaf, mode_t mode) {
        Fd file;
        const auto create = [&](const char* name) {
            file = Fd(::openat(folder_.get(), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
            return file.get();
        };
        create_or_replace(leaf, create, [&] {
            write_data(file, archive_entry_size(entry));
            const std::array<timespec, 2> times{
                {{.tv_nsec = UTIME_OMIT}, {.tv_sec = archive_entry_mtime(entry)}}};
            ::futimens(file.get(), times.data());
        });
    }

    void write_data(const Fd& file, la_int64_t file_size) {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t end = 0;
        for (la_int64_t offset = 0;
             check_read(archive_read_data_block(reader_.get(), &block, &size, &offset)) != ARCHIVE_EOF;) {
            for (std::string_view rest(static_cast<const char*>(block), size); !rest.empty();) {
                const ssize_t count = ::pwrite(file.get(), rest.data(), rest.size(), offset);
                check_call(count);
                rest.remove_prefix(static_cast<std::size_t>(count));
                end = offset += count;
                done_.bytes += count;
            }
            on_progress_(done_);
        }
        // A sparse file can end in a hole.
        if (end < file_size) {
            check_call(::ftruncate(file.get(), file_size));
        }
    }

    void add_link(archive_entry* entry, const std::string& leaf) {
        const char* text = archive_entry_symlink(entry);
        const auto create = [&](const char* name) {
            return ::symlinkat(text != nullptr ? text : "", folder_.get(), name);
        };
        create_or_replace(leaf, create, [] {});
    }

    int check_read(int result) const {
        // A warning is about a name that the locale cannot spell, and we take names as plain bytes.
        if (result != ARCHIVE_OK && result != ARCHIVE_EOF && result != ARCHIVE_WARN) {
            const char* cause = archive_error_string(reader_.get());
            throw Error(Code::InvalidArgument,
                        fmt::format("The folder's archive is damaged or cut short: {}.",
                                    printable(cause != nullptr ? cause : "")));
        }
        return result;
    }

    void check_call(ssize_t result) const {
        if (result < 0) {
            refuse(std::strerror(errno));
        }
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw Error(Code::InvalidArgument, fmt::format("Cannot copy '{}': {}.", printable(name_), cause));
    }

    /// A guest's names must not send commands to the user's terminal.
    static std::string printable(std::string_view text) {
        std::u32string characters = to_utf32(clip(valid_utf8(text), 300));
        std::ranges::replace_if(
            characters, [](char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); }, U'?');
        return to_utf8(characters);
    }

    const Fd& target_;
    const std::function<void(Tally)>& on_progress_;
    const std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    const std::string draft_ = ".screenhost-" + random_text(8);
    /// The name of the entry in hand.
    std::string name_;
    /// The folder of the last entry, which the next one most likely shares.
    Fd folder_;
    std::vector<std::string> folder_parts_;
    Tally done_;
};

}  // namespace

void unpack_archive(const Fd& stream, const Fd& target, const std::function<void(Tally)>& on_progress) {
    Unpacker(target, on_progress).run(stream);
}

}  // namespace screenhost::cli
