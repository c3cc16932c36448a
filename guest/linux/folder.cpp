#include "guest/linux/folder.hpp"

#include <array>
#include <climits>
#include <memory>

#include "guest/linux/system.hpp"

namespace screenhost::guest {

void for_each_entry(const std::string& folder, const std::function<void(const dirent&)>& visit) {
    const std::string failure = "Cannot list '" + folder + "'";
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
    while (stream) {
        errno = 0;
        const dirent* entry = ::readdir(stream.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            visit(*entry);
        }
    }
    if (errno != 0) {
        throw system_refusal(failure);
    }
}

std::string link_target(const std::string& path) {
    std::array<char, PATH_MAX> target;
    const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
    return {target.data(), size < 0 ? 0 : static_cast<std::size_t>(size)};
}

std::string parent_of(const std::string& path) {
    const std::size_t end = path.find_last_not_of('/', path.rfind('/'));
    return end == std::string::npos ? "/" : path.substr(0, end + 1);
}

std::string name_in_folder(const std::string& path) {
    return path.substr(path.rfind('/') + 1);
}

}  // namespace screenhost::guest
