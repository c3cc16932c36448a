#pragma once

#include "machine/folders.hpp"
#include "machine/guest/guest_channel.hpp"
#include "machine/guest/guest_path.hpp"

namespace screenhost::machine {

/// Implements Folders through the helper program in the guest.
class GuestFolders final : public Folders {
public:
    explicit GuestFolders(GuestChannels& channels) : channels_(channels) {}

    PackedFolder pack(const std::string& path, const Budget& budget) override {
        std::unique_ptr<GuestChannel> channel = channels_.make(budget);
        const wire::FolderSummary summary = with_path(path, [&] {
            return harmless([&] { return channel->open(wire::PackFolder{.path = path}, budget); });
        });
        return {summary, std::move(channel)};
    }

    std::unique_ptr<Channel> unpack(const std::string& path, const Budget& budget) override {
        return with_path(path, [&] { return channels_.open(wire::UnpackFolder{.path = path}, budget); });
    }

    wire::FolderItem describe(const std::string& path, const Budget& budget) override {
        return clamped(with_path(
            path, [&] { return harmless([&] { return call(wire::DescribePath{.path = path}, budget); }); }));
    }

    wire::FolderItem make_folder(const std::string& path, const Budget& budget) override {
        return clamped(with_path(path, [&] { return call(wire::MakeFolder{.path = path}, budget); }));
    }

    wire::FolderItem move(const std::string& from, const std::string& to, bool overwrite,
                          const Budget& budget) override {
        check_path("from", from);
        const wire::MovePath request{.from = from, .to = to, .overwrite = overwrite};
        return clamped(with_path(to, [&] { return call(request, budget); }, "to"));
    }

    void remove(const std::string& path, bool recursive, const Budget& budget) override {
        try {
            with_path(path,
                      [&] { return call(wire::RemovePath{.path = path, .recursive = recursive}, budget); });
        } catch (const Error& error) {
            const bool never_began =
                error.code() == Code::FileNotFound || error.code() == Code::InvalidArgument;
            throw recursive && !never_began ? error.midway() : error;
        }
    }

private:
    /// Sends a request whose reply is all that its channel carries.
    template <typename Request>
    typename Request::Reply call(const Request& request, const Budget& budget) {
        const std::unique_ptr<GuestChannel> channel = channels_.make(budget);
        auto reply = channel->open(request, budget);
        channel->mark_done();
        return reply;
    }

    static wire::FolderItem clamped(wire::FolderItem item) {
        clamp_file_status(item);
        item.path.resize(std::min<std::size_t>(item.path.size(), PATH_MAX));
        item.link.resize(std::min<std::size_t>(item.link.size(), PATH_MAX));
        item.mode &= 07777;
        return item;
    }

    GuestChannels& channels_;
};

}  // namespace screenhost::machine
