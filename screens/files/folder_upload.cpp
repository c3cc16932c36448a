#include "screens/files/folder_upload.hpp"

#include <climits>

#include <archive.h>
#include <archive_entry.h>

#include "common/text.hpp"

namespace screenhost::screens {
namespace {

Error bad_archive(const std::string& complaint) {
    return {Code::InvalidArgument, complaint + " Nothing was unpacked."};
}

/// Returns a name in an archive as a FolderItem's path.
std::string item_path(const char* given) {
    const std::string_view name = given != nullptr ? given : "";
    std::vector<std::string> parts = split(name, '/');
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
    if (name.starts_with('/') || std::ranges::count(parts, "..") != 0) {
        throw bad_archive(
            fmt::format("The archive's '{}' leads outside the folder. Make the archive with "
                        "relative names, as 'tar -C FOLDER -c .' does.",
                        clip(valid_utf8(name), 200)));
    }
    if (name.size() >= PATH_MAX) {
        throw bad_archive("A name in the archive is longer than 4095 bytes.");
    }
    return fmt::format("{}", fmt::join(parts, "/"));
}

wire::FolderItem item_of(archive_entry* entry) {
    wire::FolderItem item{
        .path = item_path(archive_entry_pathname(entry)),
        .mode = static_cast<std::uint32_t>(archive_entry_perm(entry) & 0777),
        .modified_ms = std::clamp<std::int64_t>(archive_entry_mtime(entry), 0, 1LL << 40) * 1000 +
                       archive_entry_mtime_nsec(entry) / 1'000'000};
    const auto refusal = [&](const char* complaint) {
        return bad_archive(
            fmt::format("The archive's '{}' {}.", clip(valid_utf8(item.path), 200), complaint));
    };
    if (const char* const earlier = archive_entry_hardlink(entry)) {
        item.link = item_path(earlier);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
        item.size = static_cast<std::uint64_t>(archive_entry_size(entry));
    } else if (archive_entry_filetype(entry) == AE_IFDIR) {
        item.type = wire::EntryType::Dir;
    } else if (archive_entry_filetype(entry) == AE_IFLNK) {
        item.type = wire::EntryType::Symlink;
        item.link = archive_entry_symlink(entry) != nullptr ? archive_entry_symlink(entry) : "";
    } else {
        throw refusal("is a pipe or a device. Only files, folders and links can be unpacked");
    }
    // libarchive would skip these bytes unseen, and so past every limit.
    if (item.size == 0 && archive_entry_size(entry) > 0) {
        throw refusal("is a link or a folder, but has contents");
    }
    const bool is_link = item.type == wire::EntryType::Symlink || archive_entry_hardlink(entry) != nullptr;
    if ((item.path.empty() && item.type != wire::EntryType::Dir) || (is_link && item.link.empty()) ||
        item.link.size() >= PATH_MAX) {
        throw refusal("has no name, or is a link with no usable target");
    }
    return item;
}

/// Reads a tar stream, which may be compressed with gzip.
class TarReader {
public:
    explicit TarReader(std::function<std::string_view()> next_piece) : next_piece_(std::move(next_piece)) {
        archive_read_support_format_tar(archive_.get());
        archive_read_support_filter_gzip(archive_.get());
        check(archive_read_open(archive_.get(), this, nullptr, read_source, nullptr));
        // The body itself counts as a filter. Each layer of gzip can grow a thousandfold.
        if (archive_filter_count(archive_.get()) > 2) {
            throw bad_archive("The archive is compressed more than once.");
        }
    }

    std::optional<wire::FolderItem> next_item() {
        archive_entry* entry = nullptr;
        const la_ssize_t result = check(archive_read_next_header(archive_.get(), &entry));
        return result == ARCHIVE_EOF ? std::nullopt : std::optional(item_of(entry));
    }

    /// Appends exactly `count` bytes of the current item's contents.
    void read(std::string& into, std::size_t count) {
        for (into.resize(into.size() + count); count > 0;) {
            const la_ssize_t got =
                check(archive_read_data(archive_.get(), &into[into.size() - count], count));
            if (got <= 0) {
                throw bad_archive("A file in the archive is shorter than its stated size.");
            }
            count -= got;
        }
    }

private:
    // An exception must not pass through libarchive, so it waits in `failure_`.
    static la_ssize_t read_source(archive* /*archive*/, void* self, const void** bytes) {
        auto& reader = *static_cast<TarReader*>(self);
        try {
            const std::string_view piece = reader.next_piece_();
            *bytes = piece.data();
            return std::ssize(piece);
        } catch (const std::exception&) {
            reader.failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    /// A warning is no failure: libarchive warns of each name that is not ASCII, and then keeps its bytes.
    la_ssize_t check(la_ssize_t result) const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (result < 0 && result != ARCHIVE_WARN) {
            const char* const cause = archive_error_string(archive_.get());
            throw bad_archive(fmt::format("The body is not a whole tar or tar.gz archive: {}.",
                                          clip(valid_utf8(cause != nullptr ? cause : "it is damaged"), 200)));
        }
        return result;
    }

    const std::function<std::string_view()> next_piece_;
    std::exception_ptr failure_;
    const std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

wire::FolderTotals send_items(const Context& context, const Pass& pass, TarReader& tar,
                              machine::Channel& guest) {
    wire::FolderTotals totals;
    std::string unsent;
    const auto send_if_over = [&](std::size_t size) {
        if (unsent.size() > size) {
            pass.screen().right_of_way.give_way(unsent.size());
            guest.send_all(unsent, pass.step(transfer_stall_limit));
            unsent.clear();
        }
    };
    for (std::size_t count = 1; const std::optional<wire::FolderItem> item = tar.next_item(); ++count) {
        if (count > wire::max_folder_items) {
            throw Error(Code::PayloadTooLarge, "The archive has over 500,000 entries. Upload it in parts.");
        }
        check_upload_size(context, "folder", item->size);
        check_upload_size(context, "folder", totals.bytes += item->size);
        totals.items += item->path.empty() ? 0 : 1;
        unsent += wire::item_head(*item);
        for (std::uint64_t done = 0; done < item->size; done += wire::max_channel_piece) {
            tar.read(unsent, std::min<std::uint64_t>(item->size - done, wire::max_channel_piece));
            send_if_over(wire::max_channel_piece / 2);
        }
        send_if_over(wire::max_channel_piece / 2);
    }
    send_if_over(0);
    return totals;
}

/// Has the guest move the items into place, and returns the folder's absolute path.
std::string commit_folder(const Pass& pass, machine::Channel& guest) {
    pass.check();
    guest.finish();
    const Budget budget = pass.step(upload_commit_limit);
    std::string path;
    try {
        for (std::string_view piece = guest.await_bytes(budget); !piece.empty();
             piece = guest.await_bytes(budget)) {
            path += piece.substr(0, PATH_MAX - path.size());
        }
    } catch (const Error& error) {
        // The guest sends the path once every item is in place. Before that, it undoes a commit that fails.
        const bool was_refused = path.empty() && error.code() != Code::ScreenUnavailable;
        throw was_refused ? error : pass.interruption().value_or(error).midway();
    }
    return path;
}

}  // namespace

FolderWritten upload_folder(const Context& context, const Pass& pass, const std::string& path,
                            const Source& source) {
    const std::unique_ptr<machine::Channel> guest = pass.machine().folders().unpack(path, pass.budget());
    const std::stop_callback on_stop(pass.budget().stop_token(), [&] { guest->abort(); });
    const auto next_piece = [&] { return source(pass.step(transfer_stall_limit)); };
    TarReader tar(next_piece);
    const wire::FolderTotals totals = send_items(context, pass, tar, *guest);
    // Read the padding too. Only the body's end proves that the archive was not cut off between two entries.
    std::uint64_t padding = 0;
    for (std::string_view piece = next_piece(); !piece.empty(); piece = next_piece()) {
        check_upload_size(context, "folder", padding += piece.size());
    }
    return {commit_folder(pass, *guest), totals};
}

}  // namespace screenhost::screens
