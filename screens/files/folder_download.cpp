#include "screens/files/folder_download.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace screenhost::screens {
namespace {

Error malformed_folder() {
    return unavailable("The guest's helper sent a malformed folder. Restart the screen.");
}

void free_writer(archive* writer) {
    // Without this, libarchive would pad an unfinished file to the size that the guest has claimed.
    archive_write_fail(writer);
    archive_write_free(writer);
}

la_ssize_t append_to_string(archive* /*writer*/, void* text, const void* bytes, std::size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
}

}  // namespace

FolderDownload::FolderDownload(const Pass& pass, const std::string& path)
    : pass_(pass),
      folder_(pass.machine().folders().pack(path, pass.step(transfer_stall_limit))),
      archive_(archive_write_new(), free_writer) {
    // GNU's format takes a name's bytes as they are. The pax format would need to know their encoding.
    archive_write_set_format_gnutar(archive_.get());
    archive_write_set_bytes_per_block(archive_.get(), 0);
    archive_write_open(archive_.get(), &tar_, nullptr, append_to_string, nullptr);
}

std::string_view FolderDownload::read() {
    tar_.clear();
    while (!has_ended_ && tar_.size() < spool_piece_bytes && (tar_.empty() || !received_.empty())) {
        if (received_.empty()) {
            received_ = folder_.items->await_bytes(pass_.step(transfer_stall_limit));
            has_ended_ = received_.empty();
            pass_.screen().right_of_way.give_way(received_.size());
        }
        if (!has_ended_) {
            convert();
        } else if (!head_.empty() || contents_left_ > 0 ||
                   archive_write_close(archive_.get()) != ARCHIVE_OK) {
            throw malformed_folder();
        }
    }
    return tar_;
}

void FolderDownload::convert() {
    const auto take = [this](std::uint64_t wanted) {
        const std::string_view part = received_.substr(0, wanted);
        received_.remove_prefix(part.size());
        return part;
    };
    if (contents_left_ > 0) {
        const std::string_view part = take(contents_left_);
        archive_write_data(archive_.get(), part.data(), part.size());
        contents_left_ -= part.size();
        return;
    }
    constexpr std::size_t length_bytes = sizeof(std::uint32_t);
    if (head_.size() < length_bytes) {
        head_ += take(length_bytes - head_.size());
        return;
    }
    const std::size_t length = wire::Decoder(head_).next<std::uint32_t>();
    if (length == 0 || length > wire::max_item_head) {
        throw malformed_folder();
    }
    head_ += take(length_bytes + length - head_.size());
    if (head_.size() == length_bytes + length) {
        try {
            begin_entry(wire::decode<wire::FolderItem>(std::string_view(head_).substr(length_bytes)));
        } catch (const wire::Malformed&) {
            throw malformed_folder();
        }
        head_.clear();
    }
}

void FolderDownload::check_place(const wire::FolderItem& item) {
    const std::size_t name_start = item.path.rfind('/') + 1;
    const std::string name = item.path.substr(name_start);
    while (!folders_.empty() && folders_.back().path != item.path.substr(0, name_start)) {
        folders_.pop_back();
    }
    // Names come in order, so one that is greater than the last is neither empty nor a repeat.
    if (folders_.empty() || name <= folders_.back().last_name || name == "." || name == ".." ||
        name.find('\0') != std::string::npos || ++items_ > wire::max_folder_items) {
        throw malformed_folder();
    }
    folders_.back().last_name = name;
    if (item.type == wire::EntryType::Dir) {
        folders_.push_back({item.path + "/"});
    }
}

void FolderDownload::begin_entry(const wire::FolderItem& item) {
    check_place(item);
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_copy_pathname(entry.get(), item.path.c_str());
    archive_entry_set_perm(entry.get(), item.mode & 0777);
    archive_entry_set_mtime(entry.get(),
                            std::clamp<std::int64_t>(item.modified_ms / 1000, 0, (1LL << 33) - 1), 0);
    if (item.type == wire::EntryType::File) {
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        contents_left_ = std::min<std::uint64_t>(item.size, INT64_MAX / 2);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(contents_left_));
    } else if (item.type == wire::EntryType::Dir) {
        archive_entry_set_filetype(entry.get(), AE_IFDIR);
    } else if (item.type == wire::EntryType::Symlink) {
        archive_entry_set_filetype(entry.get(), AE_IFLNK);
        archive_entry_copy_symlink(entry.get(), item.link.c_str());
    } else {
        throw malformed_folder();
    }
    if (archive_write_header(archive_.get(), entry.get()) < ARCHIVE_WARN) {
        throw malformed_folder();
    }
}

}  // namespace screenhost::screens
