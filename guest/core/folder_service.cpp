#include "guest/core/folder_service.hpp"

#include "guest/core/paths.hpp"

namespace screenhost::guest {
namespace {

/// Registers `work(request, disk, channel)`, which runs with the desktop user's rights.
template <typename Request, typename Work>
void serve_on_disk(ChannelService& channels, const OpenDisk& open_disk, Work work) {
    channels.serve<Request>([open_disk, work](const Request& request, Channel& channel) {
        const std::unique_ptr<UserDisk> disk = open_disk();
        channel.require_open();
        work(request, *disk, channel);
    });
}

void remove_path(const wire::RemovePath& request, UserDisk& disk, Channel& channel) {
    const std::string path = path_on(disk, request.path);
    refuse_whole_place(disk, path);
    const wire::EntryType type = existing(disk, path, UserDisk::Links::Describe).type;
    if (type == wire::EntryType::Dir && !request.recursive && !disk.names_in(path).empty()) {
        throw wire::Refusal(wire::Fault::Invalid,
                            "'" + disk.native(path) + "' is not empty. To delete it all, set 'recursive'.");
    }
    remove_tree(disk, path, [&] { channel.require_open(); });
    channel.accept(wire::Done{});
}

}  // namespace

void answer_folder_requests(ChannelService& channels, const OpenDisk& open_disk) {
    serve_on_disk<wire::PackFolder>(channels, open_disk, [](const auto& request, auto& disk, auto& channel) {
        pack_folder(disk, path_on(disk, request.path), channel);
    });
    serve_on_disk<wire::UnpackFolder>(channels, open_disk,
                                      [](const auto& request, auto& disk, auto& channel) {
                                          unpack_folder(disk, path_on(disk, request.path), channel);
                                      });
    serve_on_disk<wire::DescribePath>(channels, open_disk,
                                      [](const auto& request, auto& disk, auto& channel) {
                                          channel.accept(describe_path(disk, path_on(disk, request.path)));
                                      });
    serve_on_disk<wire::MakeFolder>(channels, open_disk, [](const auto& request, auto& disk, auto& channel) {
        const std::string path = path_on(disk, request.path);
        make_folders(disk, path);
        channel.accept(describe_path(disk, path));
    });
    serve_on_disk<wire::MovePath>(channels, open_disk, [](const auto& request, auto& disk, auto& channel) {
        const std::string to = path_on(disk, request.to);
        move_path(disk, path_on(disk, request.from), to, request.overwrite);
        channel.accept(describe_path(disk, to));
    });
    serve_on_disk<wire::RemovePath>(channels, open_disk, remove_path);
}

}  // namespace screenhost::guest
