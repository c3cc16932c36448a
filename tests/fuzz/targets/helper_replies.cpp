// The first byte chooses a kind of reply or event, and the rest is its payload.

#include "api/rfb/update.hpp"
#include "api/routes/tree.hpp"
#include "display/crop.hpp"
#include "display/labels.hpp"
#include "guest/wire/browser.hpp"
#include "guest/wire/helper.hpp"
#include "guest/wire/readiness.hpp"
#include "machine/guest/desktop_applications.hpp"
#include "machine/guest/guest_commands.hpp"
#include "machine/guest/guest_files.hpp"
#include "screens/actions/coordinates.hpp"
#include "screens/commands/output_tail.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/lying_helper.hpp"

namespace screenhost::fuzz {
namespace {

struct Listening {
    LyingHelper& helper;
    std::string_view payload;
    const Budget budget{60s};
    machine::DesktopLink& desktop = helper.desktop();
    machine::DesktopApplications applications{desktop, desktop.link()};
    machine::GuestFiles files{{std::shared_ptr<void>(), &desktop.link()}};
};

const display::Frame& small_desktop() {
    static const std::vector<std::uint8_t> rgb(display::rgb_bytes(Size{40, 30}));
    static const display::Frame frame{{40, 30}, rgb};
    return frame;
}

/// For a reply that the host takes as it is.
template <typename Request>
void hear_plain(Listening& host) {
    const std::string again = wire::encode(host.desktop.link().call(Request{}, host.budget));
    require(again.size() == host.payload.size() &&
                again == wire::encode(wire::decode<typename Request::Reply>(again)),
            "a reply survives a round trip");
}

void hear_windows(Listening& host) {
    for (wire::Window& window : host.applications.windows(host.budget)) {
        window.box = screens::box_in_space(window.box, {1, 16384}, {9999, 1});
        api::window_json(window).dump();
    }
}

void hear_tree(Listening& host) {
    const wire::Tree tree = host.applications.read_tree({}, host.budget);
    screens::Outline outline{.app = tree.app};
    outline.cut = tree.cut;
    std::vector<display::Label> labels;
    for (const wire::Node& node : tree.nodes) {
        require(node.parent >= -1 && node.parent < std::ssize(outline.elements), "a parent comes first");
        outline.elements.push_back({.node = node, .id = 1});
        labels.push_back({1, node.box.value_or(Rect())});
    }
    const std::string text = api::outline_json(outline, api::TreeFormat::Both)["text"].as_string();
    require(std::count(text.begin(), text.end(), '\n') == std::ssize(tree.nodes), "a node cannot add a row");
    display::with_labels(small_desktop(), labels, 2);
}

void hear_folder(Listening& host) {
    for (const machine::FileEntry& entry : host.files.list("folder", {}, 10, host.budget)) {
        require(
            !name_of(entry.type).empty() && parse_time(format_time(entry.modified_at)) == entry.modified_at,
            "a file's time can be written down");
    }
}

void hear_download(Listening& host) {
    const std::unique_ptr<machine::Download> download = host.files.download("file", host.budget);
    download->select(1, UINT64_MAX);
    require(download->read(host.budget).size() <= download->size(), "a piece is within its file");
}

void hear_failure(Listening& host) {
    host.helper.reply_with(wire::Kind::Failure, {std::string(host.payload)});
    accepts({Code::InvalidArgument, Code::FileNotFound, Code::PermissionDenied, Code::NoCapacity,
             Code::PayloadTooLarge, Code::UnsupportedCapability, Code::ScreenUnavailable},
            [&] { host.desktop.link().call(wire::MarkDesktopReady{}, host.budget); });
}

template <typename Event>
void hear_event(Listening& host) {
    host.helper.send_event(Event::tag, host.payload);
    const display::Pointer pointer = host.desktop.pointer();
    display::with_pointer(small_desktop(), pointer);
    const api::rfb::PixelFormat format;
    const api::rfb::Abilities abilities;
    api::rfb::Update(format, abilities).add_cursor(display::shape_of(pointer));
}

/// The same news twice, as after a break, and then the command's end.
void hear_command(Listening& host) {
    // The commands' events would also reach the other hearers' link.
    static LyingHelper daemon;
    daemon.reply_with(wire::Kind::Reply, {""});
    screens::OutputTail tail;
    std::atomic<bool> ended = false;
    {
        machine::GuestChannels channels(daemon.desktop().link());
        machine::GuestCommands commands(daemon.desktop().link(), channels, {});
        commands.follow("ex", [&](const machine::CommandUpdate& update) {
            tail.append(update.out);
            ended = update.status != machine::CommandStatus::Running;
        });
        daemon.send_event(wire::CommandNews::tag, host.payload);
        daemon.send_event(wire::CommandNews::tag, host.payload);
        while (!ended) {
            daemon.send_event(wire::CommandNews::tag,
                              wire::encode(wire::CommandNews{.id = "ex", .end = wire::CommandEnd()}));
        }
    }
    const screens::OutputSlice slice = tail.slice({.max_bytes = 5, .tail = true}, false);
    require(slice.next <= slice.total && tail.kept().bytes.size() < host.payload.size() + 1,
            "output is kept once");
}

constexpr std::array<void (*)(Listening&), 21> hearers{
    hear_windows,
    hear_tree,
    [](Listening& host) { host.applications.inspect("node", true, host.budget); },
    [](Listening& host) { host.applications.apps(host.budget); },
    [](Listening& host) { host.applications.act({}, {}, "", host.budget); },
    hear_folder,
    hear_download,
    [](Listening& host) { host.files.upload("file", {}, host.budget)->commit(host.budget); },
    hear_failure,
    hear_command,
    hear_event<wire::desktop::Arrivals>,
    hear_event<wire::desktop::Status>,
    hear_event<wire::desktop::Cursor>,
    hear_event<wire::desktop::LayoutNews>,
    hear_plain<wire::DescribeHelper>,
    hear_plain<wire::DescribeDesktop>,
    hear_plain<wire::PrepareCommand>,
    hear_plain<wire::CallBrowser>,
    hear_plain<wire::desktop::PlanKeys>,
    hear_plain<wire::desktop::ListKeysDown>,
    hear_plain<wire::desktop::LocatePointer>,
};

}  // namespace

bool helper_replies(std::string_view bytes) {
    static LyingHelper helper;
    Choices choices{bytes};
    const auto hear = hearers.at(choices.next(0, hearers.size() - 1));
    Listening host{helper, choices.rest};
    helper.reply_with(wire::Kind::Reply, {std::string(choices.rest)});
    return accepts({Code::ScreenUnavailable, Code::OutcomeUnknown}, [&] { hear(host); });
}

}  // namespace screenhost::fuzz
