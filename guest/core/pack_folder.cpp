#include <algorithm>

#include "guest/core/folder_service.hpp"
#include "guest/core/paths.hpp"

namespace screenhost::guest {
namespace {

/// Lists a folder before any of it is sent, so that a file that cannot be read gets a proper error.
class Packer {
public:
    Packer(UserDisk& disk, std::string folder, Channel& channel)
        : disk_(disk), folder_(std::move(folder)), channel_(channel) {}

    void run() {
        const wire::FolderItem top = existing(disk_, folder_, UserDisk::Links::Follow);
        if (top.type != wire::EntryType::Dir) {
            throw wire::Refusal(wire::Fault::Invalid,
                                "'" + disk_.native(folder_) + "' is not a folder. Download it as a file.");
        }
        list("");
        channel_.accept(wire::FolderSummary{{items_.size(), bytes_}, top.mode});
        for (wire::FolderItem& item : items_) {
            item.type == wire::EntryType::File ? send_file(item) : send(wire::item_head(item));
        }
        channel_.write(unsent_);
        channel_.finish();
    }

private:
    void list(const std::string& relative) {
        channel_.require_open();
        std::vector<std::string> names = disk_.names_in(path_below(folder_, relative));
        std::sort(names.begin(), names.end());
        for (const std::string& name : names) {
            add(relative.empty() ? name : path_below(relative, name));
        }
    }

    void add(const std::string& relative) {
        const std::string path = path_below(folder_, relative);
        std::optional<wire::FolderItem> item = disk_.status(path, UserDisk::Links::Describe);
        if (!item || item->type == wire::EntryType::Other ||
            (item->type == wire::EntryType::Symlink && item->link.empty())) {
            return;
        }
        if (items_.size() == wire::max_folder_items) {
            throw wire::Refusal(wire::Fault::TooLarge,
                                "The folder has over 500,000 files and folders. Download it in parts.");
        }
        const wire::EntryType type = item->type;
        const bool all_may_read = (item->mode & 0444) == 0444;
        if (type == wire::EntryType::File && !all_may_read && !disk_.allows(path, UserDisk::Right::Read)) {
            throw wire::Refusal(wire::Fault::Denied,
                                "The desktop user may not read '" + disk_.native(path) + "'.");
        }
        item->path = relative;
        item->size = type == wire::EntryType::File ? item->size : 0;
        bytes_ += item->size;
        items_.push_back(std::move(*item));
        if (type == wire::EntryType::Dir) {
            list(relative);
        }
    }

    void send_file(wire::FolderItem& item) {
        const std::string path = path_below(folder_, item.path);
        std::unique_ptr<OpenFile> file;
        try {
            file = disk_.open(path);
        } catch (const wire::Refusal& refusal) {
            if (refusal.fault() == wire::Fault::NotFound) {
                return;  // The file has been removed since it was listed.
            }
            throw;
        }
        item.size = file->size();
        send(wire::item_head(item));
        for (std::uint64_t offset = 0; offset < item.size; offset += wire::max_channel_piece) {
            const std::size_t length = std::min<std::uint64_t>(wire::max_channel_piece, item.size - offset);
            const std::string piece = file->read(offset, length);
            if (piece.size() != length) {
                throw wire::Refusal(wire::Fault::Unavailable,
                                    "'" + disk_.native(path) + "' became shorter while it was being read.");
            }
            send(piece);
        }
    }

    /// Gathers small files into one message.
    void send(std::string_view bytes) {
        if (unsent_.size() + bytes.size() > wire::max_channel_piece) {
            channel_.write(unsent_);
            unsent_.clear();
        }
        if (bytes.size() < wire::max_channel_piece) {
            unsent_.append(bytes);
        } else {
            channel_.write(bytes);
        }
    }

    UserDisk& disk_;
    const std::string folder_;
    Channel& channel_;
    std::deque<wire::FolderItem> items_;
    std::uint64_t bytes_ = 0;
    std::string unsent_;
};

}  // namespace

void pack_folder(UserDisk& disk, const std::string& folder, Channel& channel) {
    Packer(disk, folder, channel).run();
}

}  // namespace screenhost::guest
