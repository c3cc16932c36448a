#include "images/check/guest_checks.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "display/change.hpp"
#include "images/check/application_checks.hpp"
#include "images/check/channel_checks.hpp"
#include "images/check/command.hpp"

namespace screenhost {
std::span<const EmbeddedFile> check_windows();
}

namespace screenhost::images {
namespace {

const std::string sample_text = "Aa1 <b>\"q\" $HOME ~^ Ñu Žena 東京 🙂";

/// Finds the middle of the first magenta patch that is too large to be part of an icon.
std::optional<Point> find_target(const display::Frame& frame) {
    constexpr int least_side = 12;
    const auto is_target = [&](int x, int y) {
        const std::uint8_t* rgb = frame.pixel(x, y);
        return rgb[0] > 240 && rgb[1] < 16 && rgb[2] > 240;
    };
    for (int y = 0; y < frame.size.height; ++y) {
        for (int x = 0; x < frame.size.width; ++x) {
            Size size;
            while (x + size.width < frame.size.width && is_target(x + size.width, y)) {
                ++size.width;
            }
            while (y + size.height < frame.size.height && is_target(x + size.width / 2, y + size.height)) {
                ++size.height;
            }
            if (size.width >= least_side && size.height >= least_side) {
                return Point{x + size.width / 2, y + size.height / 2};
            }
            x += size.width;
        }
    }
    return std::nullopt;
}

/// Each check returns what it found, or throws what went wrong.
struct GuestChecks {
    machine::Machine& machine;
    const Os os;
    /// tree() and typing() use the window that click() has opened.
    std::shared_ptr<Command> clicked_window;

    std::string system(const Budget& budget) {
        const char* script =
            os == Os::Linux
                ? R"sh(. /etc/os-release; echo "$PRETTY_NAME, Linux $(uname -r)")sh"
                : R"ps($it = Get-CimInstance Win32_OperatingSystem; "$($it.Caption), build $($it.Version)")ps";
        return clip(
            Command::start(machine.commands(), {.command = script}, budget)->line("It has no name.", budget),
            200);
    }

    std::string licence(const Budget& budget) {
        const std::string script(embedded_bytes(check_windows(), "licence.ps1"));
        return judge_licence(Command::start(machine.commands(), {.command = script}, budget)
                                 ->line("Windows did not say.", budget));
    }

    std::string screenshot(const Budget& budget) {
        const display::FramePtr frame = machine.capture(budget);
        if (!display::is_painted(*frame)) {
            throw Error(Code::Internal, "The screen is blank.");
        }
        return fmt::format("{}x{}", frame->size.width, frame->size.height);
    }

    std::string command(const Budget& budget) {
        const auto run =
            Command::start(machine.commands(),
                           {.command = os == Os::Linux ? R"(echo "$SAMPLE"; echo "$USER"; exit 7)"
                                                       : "$env:SAMPLE; $env:USERNAME; exit 7",
                            .env = {{"SAMPLE", sample_text}}},
                           budget);
        expect_same("Its output", run->line("It wrote nothing.", budget), sample_text);
        const std::string user = run->line("It did not name its user.", budget);
        expect_same("Its exit code", std::to_string(run->exit_code(budget).value_or(-1)), "7");
        return "runs as " + clip(user, 80);
    }

    std::string file(const Budget& budget) {
        const std::string name = "check 東京/Grüße.bin";
        const std::string bytes = random_text(1 << 20) + std::string("\0\r\n\xff", 4);
        const std::unique_ptr<machine::Upload> upload = machine.files().upload(name, std::nullopt, budget);
        upload->write(bytes, budget);
        const std::string path = upload->commit(budget);
        const std::unique_ptr<machine::Download> download = machine.files().download(name, budget);
        Sha256 hash;
        for (std::string piece; !(piece = download->read(budget)).empty();) {
            hash.add(piece);
        }
        expect_same("The hash of the copy", hash.hex(), sha256_hex(bytes));
        return "1 MiB to " + clip(path, 200) + " and back";
    }

    std::string clipboard(const Budget& budget) {
        machine.clipboard().write(sample_text, budget);
        expect_same("The clipboard", machine.clipboard().read(budget).text, sample_text);
        return "written and read";
    }

    /// Opens a window, and clicks a target that it finds in a screenshot.
    std::string click(const Budget& budget) {
        const std::string_view script =
            embedded_bytes(check_windows(), os == Os::Linux ? "window.sh" : "window.ps1");
        const auto window = Command::start(machine.commands(), {.command = std::string(script)}, budget);
        window->line("The test window did not open.", budget);
        const auto look = [&] { return machine.capture(budget); };
        std::optional<Point> target;
        while (!(target = find_target(*display::settle(look, 1s, budget.at_most(10s)).frame))) {
            if (budget.spent()) {
                throw Error(Code::Internal, "The test window is in no screenshot.");
            }
        }
        machine.input().click(target, machine::Button::Left, 1, {}, budget);
        expect_same("The click", window->line("The window got no click.", budget), "on the target");
        clicked_window = window;
        return fmt::format("hit a target at {},{}", target->x, target->y);
    }

    std::string tree(const Budget& budget) {
        const std::vector<wire::Window> windows = machine.applications().windows(budget);
        const auto active = std::ranges::find_if(windows, &wire::Window::active);
        if (!clicked_window || active == windows.end()) {
            throw Error(Code::Internal, "The test window is not the active one.");
        }
        const wire::Tree tree = machine.applications().read_tree(
            {.window = *active, .max_elements = 1000, .budget_ms = 60'000}, budget);
        if (std::ranges::none_of(tree.nodes, [](const wire::Node& node) {
                return (node.name + node.value.value_or("")).find("Type here") != std::string::npos;
            })) {
            throw Error(Code::Internal, fmt::format("The test window's text is not among its {} elements.",
                                                    tree.nodes.size()));
        }
        return fmt::format("{} elements, with the window's text", tree.nodes.size());
    }

    std::string typing(const Budget& budget) {
        if (!clicked_window) {
            throw Error(Code::Internal, "Not tried, since the click did not reach its window.");
        }
        std::size_t typed = 0;
        machine.input().type(to_utf32(sample_text + "\n"), 0ms, typed, budget);
        expect_same("What arrived", clicked_window->line("The window got no line of text.", budget),
                    sample_text);
        if (machine.health().input != machine::Condition::Ok) {
            throw Error(Code::Internal,
                        "The text arrived, but the guest's helper does not acknowledge input.");
        }
        return fmt::format("{} characters, acknowledged", typed);
    }
};

}  // namespace

std::string judge_licence(const std::string& line) {
    // These are values of LicenseStatus in WMI's class SoftwareLicensingProduct.
    const std::string licensed = "1";
    const std::set<std::string> lapsed{"0", "5"};
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() != 3) {
        throw Error(Code::Internal, fmt::format("Windows said \"{}\".", clip(line, 200)));
    }
    if (words[1] != "True") {
        return words[0] == licensed ? "activated" : "not activated";
    }
    if (lapsed.contains(words[0])) {
        throw Caveat(
            "This evaluation has expired or is not activated, so Windows shuts down every hour. "
            "A screen with the internet can activate it. "
            "If that fails, build the image from a newer ISO or a licensed edition.");
    }
    return fmt::format("an evaluation, which shuts down every hour once {} more days have passed{}",
                       parse_int(words[2]).value_or(0) / (24L * 60),
                       words[0] == licensed ? "" : " without activation");
}

void check_guest(machine::Machine& machine, Os os, const std::stop_token& stop, const CheckRunner& run) {
    GuestChecks checks{machine, os};
    const auto check = [&](const char* name, std::string (GuestChecks::*method)(const Budget&)) {
        run(name, [&] { return (checks.*method)(Budget(check_limit, stop)); });
    };
    check("system", &GuestChecks::system);
    if (os == Os::Windows) {
        check("licence", &GuestChecks::licence);
    }
    check("screenshot", &GuestChecks::screenshot);
    check("command", &GuestChecks::command);
    check("file", &GuestChecks::file);
    run("terminal", [&] { return check_terminal(machine, os, Budget(check_limit, stop)); });
    run("folder", [&] { return check_folder(machine, Budget(check_limit, stop)); });
    check("clipboard", &GuestChecks::clipboard);
    check("click", &GuestChecks::click);
    check("tree", &GuestChecks::tree);
    check("typing", &GuestChecks::typing);
    check_applications(machine, os, stop, run);
}

std::string hostname_of(machine::Machine& machine, const std::stop_token& stop) {
    const Budget budget(check_limit, stop);
    return Command::start(machine.commands(), {.argv = {"hostname"}}, budget)
        ->line("A command wrote nothing.", budget);
}

}  // namespace screenhost::images
