#include <algorithm>
#include <chrono>

#include "guest/core/folder_service.hpp"
#include "guest/core/paths.hpp"

namespace screenhost::guest {
namespace {

std::int64_t now_ms() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

/// Writes the host's items into a hidden staging folder, and moves them into place once all have come.
class Unpacker {
public:
    Unpacker(UserDisk& disk, std::string target, Channel& channel)
        : disk_(disk), target_(std::move(target)), channel_(channel) {
        // Stage in the nearest folder that exists, which is on the file system where the items will be.
        std::string place = target_;
        while (!disk.status(place, UserDisk::Links::Follow)) {
            place = path_above(place);
        }
        make_folders(disk, place);
        require_writable(place);
        hidden_ = path_below(place, ".screenhost-" + std::to_string(wire::new_nonce()));
        staging_ = path_below(hidden_, "new");
        disk.make_folder(hidden_, 0700);
    }

    Unpacker(const Unpacker&) = delete;

    ~Unpacker() {
        try {
            if (!holds_users_files_) {
                remove_tree(disk_, hidden_, [] {});
            }
        } catch (const wire::Refusal&) {
            return;  // The host has been told of the failure that matters.
        }
    }

    void run() {
        disk_.make_folder(staging_, 0700);
        channel_.accept(wire::Done{});
        while (!channel_.peek().empty()) {
            const auto length = wire::decode<std::uint32_t>(read(sizeof(std::uint32_t)));
            stage(wire::decode<wire::FolderItem>(read(length)));
        }
        // Links come last, so that no item can be written through one.
        for (const auto& [path, item] : symlinks_) {
            disk_.make_symlink(path_below(staging_, path), item);
        }
        plan("");
        commit();
        channel_.write(disk_.native(target_));
    }

private:
    void read(std::uint64_t count, const UserDisk::Write& take) {
        while (count > 0) {
            const std::string_view piece = channel_.peek().substr(0, count);
            if (piece.empty()) {
                throw wire::Malformed();
            }
            take(piece);
            count -= piece.size();
            channel_.consume(piece.size());
        }
    }

    std::string read(std::size_t count) {
        std::string bytes;
        read(count, [&](std::string_view piece) { bytes.append(piece); });
        return bytes;
    }

    void stage(const wire::FolderItem& item) {
        disk_.check_item_path(item.path);
        const std::string path = path_below(staging_, item.path);
        if (item.type == wire::EntryType::Dir) {
            stage_folder(item.path);
            folders_[item.path] = item;
            return;
        }
        stage_folder(folder_of(item.path));
        if (folders_.contains(item.path)) {
            throw twice(item.path);
        }
        if (item.type == wire::EntryType::Symlink) {
            symlinks_[item.path] = item;
        } else if (!item.link.empty()) {
            stage_hard_link(item);
        } else {
            disk_.write_file(path, item, [&](const UserDisk::Write& write) { read(item.size, write); });
        }
    }

    void stage_hard_link(const wire::FolderItem& item) {
        disk_.check_item_path(item.link);
        if (const auto symlink = symlinks_.find(item.link); symlink != symlinks_.end()) {
            symlinks_[item.path] = symlink->second;
        } else if (item.link != item.path) {  // tar links a file to itself if it is given the file twice.
            disk_.make_hard_link(path_below(staging_, item.path), path_below(staging_, item.link));
        }
    }

    /// An archive need not list the folders above its files.
    void stage_folder(const std::string& relative) {
        if (folders_.contains(relative)) {
            return;
        }
        disk_.check_item_path(relative);
        stage_folder(folder_of(relative));
        if (symlinks_.contains(relative) ||
            disk_.identity(path_below(staging_, relative), UserDisk::Links::Describe)) {
            throw twice(relative);
        }
        disk_.make_folder(path_below(staging_, relative), 0755);
        folders_[relative] = std::nullopt;
    }

    static std::string folder_of(const std::string& relative) {
        const std::size_t slash = relative.rfind('/');
        return slash == std::string::npos ? "" : relative.substr(0, slash);
    }

    static wire::Refusal twice(const std::string& relative) {
        return {wire::Fault::Invalid, "The archive has '" + relative +
                                          "' both as a folder and as no folder, or in two letter cases."};
    }

    void require_writable(const std::string& folder) {
        if (!disk_.allows(folder, UserDisk::Right::Write)) {
            throw wire::Refusal(wire::Fault::Denied,
                                "The desktop user may not write to '" + disk_.native(folder) + "'.");
        }
    }

    /// Finds what has to be moved. It throws before anything has, if the target has something in the way.
    void plan(const std::string& relative) {
        const std::string path = path_below(target_, relative);
        const bool is_folder = folders_.contains(relative);
        // A link to a folder stands for that folder. Any other link is replaced.
        const std::optional<wire::FolderItem> old =
            disk_.status(path, is_folder ? UserDisk::Links::Follow : UserDisk::Links::Describe);
        if (old && (old->type == wire::EntryType::Dir) != is_folder) {
            throw wire::Refusal(wire::Fault::Invalid,
                                "'" + disk_.native(path) +
                                    (is_folder ? "' is a folder in the archive, but not in the guest."
                                               : "' is a folder in the guest, but not in the archive."));
        }
        if (!old || !is_folder) {
            moves_.push_back(relative);
            return;
        }
        // A folder that was there keeps its mode.
        folders_[relative] = std::nullopt;
        const std::size_t planned = moves_.size();
        for (const std::string& name : disk_.names_in(path_below(staging_, relative))) {
            plan(relative.empty() ? name : path_below(relative, name));
        }
        const auto is_in_it = [&](const std::string& move) { return folder_of(move) == relative; };
        if (std::any_of(moves_.begin() + static_cast<std::ptrdiff_t>(planned), moves_.end(), is_in_it)) {
            require_writable(path);
        }
    }

    void commit() {
        if (moves_ == std::vector<std::string>{""}) {
            make_folders(disk_, path_above(target_));
        }
        try {
            for (const std::string& relative : moves_) {
                channel_.require_open();
                move_into_place(relative);
            }
        } catch (const std::exception&) {
            undo_renames();
            throw;
        }
        // Folders get their modes last and from the inside out, since a mode may forbid any further work.
        for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) {
            if (const std::optional<wire::FolderItem>& item = folder->second) {
                disk_.set_folder_status(path_below(target_, folder->first), *item);
            }
        }
    }

    void move_into_place(const std::string& relative) {
        const auto rename = [this](const std::string& from, const std::string& to) {
            disk_.rename(from, to, UserDisk::IfTaken::Replace);
            renames_.emplace_back(from, to);
        };
        const std::string path = path_below(target_, relative);
        // Keep what is replaced, in case a later move fails.
        if (disk_.identity(path, UserDisk::Links::Describe)) {
            rename(path, path_below(hidden_, std::to_string(renames_.size())));
        }
        rename(path_below(staging_, relative), path);
    }

    void undo_renames() {
        try {
            for (; !renames_.empty(); renames_.pop_back()) {
                disk_.rename(renames_.back().second, renames_.back().first, UserDisk::IfTaken::Replace);
            }
        } catch (const wire::Refusal& refusal) {
            holds_users_files_ = true;
            throw wire::Refusal(wire::Fault::Unavailable, std::string(refusal.what()) +
                                                              " The files that were replaced are in '" +
                                                              disk_.native(hidden_) + "'.");
        }
    }

    UserDisk& disk_;
    const std::string target_;
    Channel& channel_;
    /// Holds the staging folder, and the files that the commit has replaced.
    std::string hidden_;
    std::string staging_;
    bool holds_users_files_ = false;
    /// The staged folders, each with the status that it is to get, if any.
    std::map<std::string, std::optional<wire::FolderItem>> folders_{
        {"", wire::FolderItem{.mode = 0755, .modified_ms = now_ms()}}};
    std::map<std::string, wire::FolderItem> symlinks_;
    std::vector<std::string> moves_;
    std::vector<std::pair<std::string, std::string>> renames_;
};

}  // namespace

void unpack_folder(UserDisk& disk, const std::string& folder, Channel& channel) {
    Unpacker(disk, folder, channel).run();
    disk.flush(folder);
    channel.finish();
}

}  // namespace screenhost::guest
