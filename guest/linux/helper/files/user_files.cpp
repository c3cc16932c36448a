#include "guest/linux/helper/files/user_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "guest/core/folder_page.hpp"
#include "guest/linux/folder.hpp"
#include "guest/linux/helper/files/staged_file.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// Files in /proc and /sys claim a size of zero or one page. So a file up to this size is read whole, to
/// learn its true size.
constexpr off_t doubtful_size = 64 << 10;
constexpr std::size_t most_read_whole = 16 << 20;

class RegularFile final : public OpenFile {
public:
    explicit RegularFile(const std::string& path) : failure_("Cannot read '" + path + "'") {
        // Merely opening a device or a pipe can have effects, so the file's type is checked first.
        struct stat status{};
        checked(::stat(path.c_str(), &status), failure_.c_str());
        if (S_ISREG(status.st_mode)) {
            file_ = Fd(checked(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
                               failure_.c_str()));
            checked(::fstat(file_.get(), &status), failure_.c_str());
        }
        if (!S_ISREG(status.st_mode)) {
            throw wire::Refusal(
                wire::Fault::Invalid,
                failure_ + (S_ISDIR(status.st_mode)
                                ? ": it is a folder. List it, or download it as an archive."
                                : ": it is a pipe, socket or device. Read it with a command."));
        }
        size_ = static_cast<std::uint64_t>(status.st_size);
        if (status.st_size <= doubtful_size) {
            read_whole();
        }
    }

    std::uint64_t size() const override { return size_; }

    std::string read(std::uint64_t offset, std::size_t length) override {
        if (!file_) {
            return contents_.substr(std::min(offset, size_), length);
        }
        std::string bytes(length, '\0');
        std::size_t done = 0;
        for (ssize_t count = 1; done < length && count > 0; done += static_cast<std::size_t>(count)) {
            count =
                checked(::pread(file_.get(), &bytes[done], length - done, static_cast<off_t>(offset + done)),
                        failure_.c_str());
        }
        bytes.resize(done);
        return bytes;
    }

private:
    void read_whole() {
        contents_ = read_up_to(file_, most_read_whole + 1);
        if (errno != 0 && errno != EAGAIN) {
            throw system_refusal(failure_);
        }
        if (contents_.size() > most_read_whole) {
            throw wire::Refusal(wire::Fault::TooLarge, failure_ +
                                                           ": it states no size and holds over 16 MiB. "
                                                           "Copy it to a file with a command first.");
        }
        size_ = contents_.size();
        file_ = Fd();
    }

    std::string failure_;
    /// The file is closed if `contents_` holds all its bytes.
    Fd file_;
    std::string contents_;
    std::uint64_t size_ = 0;
};

wire::Entry describe_entry(const std::string& folder, const std::string& name, bool is_folder) {
    wire::Entry entry{name, is_folder ? wire::EntryType::Dir : wire::EntryType::Other};
    if (struct stat status{}; ::lstat((folder + "/" + name).c_str(), &status) == 0) {
        entry.type = entry_type_of(status.st_mode);
        entry.size = static_cast<std::uint64_t>(status.st_size);
        entry.modified_ms = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000;
    }
    return entry;
}

}  // namespace

std::unique_ptr<OpenFile> open_regular_file(const std::string& path) {
    return std::make_unique<RegularFile>(path);
}

wire::EntryType entry_type_of(mode_t mode) {
    return S_ISDIR(mode)   ? wire::EntryType::Dir
           : S_ISREG(mode) ? wire::EntryType::File
           : S_ISLNK(mode) ? wire::EntryType::Symlink
                           : wire::EntryType::Other;
}

std::unique_ptr<NewFile> UserFiles::create(const std::string& path, std::optional<std::uint32_t> mode) {
    const User user = sessions_.current().user;
    return std::make_unique<StagedFile>(user, absolute_path(user, path), mode);
}

std::unique_ptr<OpenFile> UserFiles::open(const std::string& path) {
    const User user = sessions_.current().user;
    const AsUser as_user(user);
    return open_regular_file(absolute_path(user, path));
}

std::vector<wire::Entry> UserFiles::list(const std::string& path, const std::optional<wire::Entry>& after,
                                         std::size_t limit) {
    const User user = sessions_.current().user;
    const AsUser as_user(user);
    const std::string folder = absolute_path(user, path);
    FolderPage page(after, limit);
    for_each_entry(folder, [&](const dirent& entry) {
        const bool is_folder = entry.d_type == DT_UNKNOWN
                                   ? describe_entry(folder, entry.d_name, false).type == wire::EntryType::Dir
                                   : entry.d_type == DT_DIR;
        page.offer({entry.d_name, is_folder ? wire::EntryType::Dir : wire::EntryType::Other});
    });
    // Sizes and times are read only for the entries on the page.
    std::vector<wire::Entry> entries = page.entries();
    for (wire::Entry& entry : entries) {
        entry = describe_entry(folder, entry.name, entry.type == wire::EntryType::Dir);
    }
    return entries;
}

}  // namespace screenhost::guest
