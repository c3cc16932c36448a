#include "images/check/channel_checks.hpp"

#include "guest/wire/browser.hpp"
#include "images/check/command.hpp"

namespace screenhost::images {
namespace {

std::string receive_all(machine::Channel& channel, const Budget& budget) {
    std::string bytes;
    for (std::string_view piece;
         bytes.size() < wire::channel_window && !(piece = channel.await_bytes(budget)).empty();) {
        bytes += piece;
    }
    return bytes;
}

}  // namespace

std::string check_terminal(machine::Machine& machine, Os os, const Budget& budget) {
    // Windows draws a terminal's output in its own way, so the exit code carries the answer.
    const char* script =
        os == Os::Linux
            ? R"sh(echo ready; read -r line; [ "$line $(stty size)" = 'Grüße 20 90' ] && exit 7)sh"
            : R"ps('ready'; $line = Read-Host; $size = $Host.UI.RawUI.WindowSize; )ps"
              R"ps(if ("$line $($size.Height) $($size.Width)" -eq 'Grüße 20 90') { exit 7 })ps";
    machine::Commands& commands = machine.commands();
    const auto run =
        Command::start(commands, {.command = script, .interactive = true, .terminal = Size{80, 24}}, budget);
    run->line("It wrote nothing.", budget);
    commands.resize(run->id, {90, 20}, budget);
    const std::unique_ptr<machine::Channel> input = commands.open_input(run->id, budget);
    input->send_all("Grüße\r", budget);
    input->flush(budget);
    if (run->exit_code(budget) != 7) {
        throw Error(Code::Internal, "The command did not get the line that was typed, or the new size.");
    }
    return "resized, and read a typed line";
}

std::string check_folder(machine::Machine& machine, const Budget& budget) {
    const std::string name = "check folder";
    const std::string items = wire::item_head({"東京", wire::EntryType::Dir, 0755}) +
                              wire::item_head({"東京/note", wire::EntryType::File, 0644, 4}) + "text";
    const std::unique_ptr<machine::Channel> upload = machine.folders().unpack(name, budget);
    upload->send_all(items, budget);
    upload->finish();
    const std::string path = receive_all(*upload, budget);
    const std::string copy = receive_all(*machine.folders().pack(name, budget).items, budget);
    if (copy.find("東京/note") == std::string::npos || !copy.ends_with("text")) {
        throw Error(Code::Internal, "The folder did not come back as it went.");
    }
    machine.folders().remove(name, true, budget);
    return "to " + clip(path, 200) + ", back, and deleted";
}

void check_connection(machine::Machine& machine, const Budget& budget) {
    const std::unique_ptr<machine::Channel> browser = machine.connect(wire::devtools_port, budget);
    browser->send_all("GET /json/version HTTP/1.1\r\nHost: localhost\r\n\r\n", budget);
    expect_same("The browser's answer", std::string(browser->await_bytes(budget).substr(0, 12)),
                "HTTP/1.1 200");
}

}  // namespace screenhost::images
