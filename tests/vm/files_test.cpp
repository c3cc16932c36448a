#include <random>

#include "tests/vm/guest_folder.hpp"
#include "tests/vm/peak_memory.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

std::string noise_bytes(std::size_t size) {
    std::mt19937 random(size);
    std::string bytes(size, '\0');
    std::generate(bytes.begin(), bytes.end(), std::ref(random));
    return bytes;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(files, GuestFolder)

BOOST_AUTO_TEST_CASE(files_of_any_size_come_back_unchanged) {
    for (const std::size_t size : {0, 1, 256 << 10, 1 << 20, (1 << 20) + 1, 11 << 20}) {
        const std::string bytes = noise_bytes(size);
        const Json written = screen.put(file("data"), bytes).ok();
        BOOST_TEST(written["size_bytes"] == size);
        BOOST_TEST(written["sha256"] == sha256_hex(bytes));
        const Response read = screen.get(file("data"));
        BOOST_TEST((read.body == bytes));
        BOOST_TEST(read.header("kubi-file-sha256") == sha256_hex(bytes));
    }
    BOOST_TEST(in_folder("sha256sum < data") == sha256_hex(noise_bytes(11 << 20)) + "  -\n");
}

BOOST_AUTO_TEST_CASE(a_gibibyte_goes_there_and_back_in_flat_memory, *slow) {
    constexpr std::uint64_t size = 1 << 30;
    // A prime length, so that a piece in the wrong place changes the hash.
    const std::string pattern = noise_bytes(1'000'003);
    const PeakMemory memory(server.pid());

    Sha256 sent;
    std::uint64_t at = 0;
    const auto source = [&](char* buffer, std::size_t room) {
        const std::size_t count =
            pattern.copy(buffer, std::min<std::uint64_t>(room, size - at), at % pattern.size());
        sent.add({buffer, count});
        at += count;
        return count;
    };
    const Json written =
        screen.send({.method = "PUT", .url = file("big"), .source = source, .source_size = size}).ok();
    Sha256 received;
    const auto sink = [&](std::string_view bytes) { received.add(bytes); };
    BOOST_TEST(screen.send({.method = "GET", .url = file("big"), .sink = sink}).status == 200);

    BOOST_TEST(written["size_bytes"] == size);
    BOOST_TEST(written["sha256"] == sent.hex());
    BOOST_TEST(written["sha256"] == received.hex());
    BOOST_TEST(memory.growth_mib() < 64);
}

BOOST_AUTO_TEST_CASE(a_range_gives_just_those_bytes) {
    const std::string bytes = noise_bytes(900'000);
    screen.put(file("data"), bytes).ok();
    BOOST_TEST(
        (screen.get(file("data"), {{"Range", "bytes=1000-600000"}}).body == bytes.substr(1000, 599'001)));
    BOOST_TEST((screen.get(file("data"), {{"Range", "bytes=-5"}}).body == bytes.substr(899'995)));
    BOOST_TEST(screen.get(file("data"), {{"Range", "bytes=900000-"}}).status == 416);
}

BOOST_AUTO_TEST_CASE(uploads_belong_to_the_user_and_keep_or_take_a_mode) {
    const std::string relative = folder.substr(std::size("/home/user")) + "/a/b/../b/new 東京";
    BOOST_TEST(screen.put("/files?path=" + cli::percent_encode(relative), "x").ok()["path"] ==
               folder + "/a/b/new 東京");
    screen.put(file("script") + "&mode=0750", "one").ok();
    screen.put(file("script"), "two").ok();
    BOOST_TEST(in_folder("stat -c '%U:%G %a' a a/b/* script; cat script; ls -A") ==
               "user:user 755\nuser:user 644\nuser:user 750\ntwoa\nscript\n");
    BOOST_TEST(download("~/" + relative) == "x");
}

BOOST_AUTO_TEST_CASE(file_calls_have_only_the_users_rights) {
    in_folder("echo theirs | sudo tee roots > /dev/null");
    BOOST_TEST(screen.get("/files?path=/etc/shadow").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.get("/dir?path=/root").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.put("/files?path=/etc/new/file", "x").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.put(file("roots"), "mine").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.get(file("roots")).body == "theirs\n");
}

BOOST_AUTO_TEST_CASE(links_are_followed_and_stay_links) {
    in_folder("echo old > real; ln -s real link; ln -s later/file dangling; ln -s loop loop");
    screen.put(file("link"), "new").ok();
    screen.put(file("dangling"), "made").ok();
    BOOST_TEST(in_folder("cat real later/file; readlink link dangling") == "newmadereal\nlater/file\n");
    BOOST_TEST(screen.get(file("link")).body == "new");
    BOOST_TEST(screen.put(file("loop"), "x").outcome() == "400 INVALID_ARGUMENT");
}

BOOST_AUTO_TEST_CASE(what_is_no_file_is_refused) {
    in_folder("mkfifo pipe; mkdir dir; touch plain; ln -s /dev/zero device");
    for (const char* name : {"pipe", "dir", "device", "plain/below"}) {
        BOOST_TEST(screen.get(file(name)).outcome() == "400 INVALID_ARGUMENT", name);
        BOOST_TEST(screen.put(file(name), "x").outcome() == "400 INVALID_ARGUMENT", name);
    }
    BOOST_TEST(screen.put(file("new/"), "x").outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(screen.get(file("absent")).outcome() == "404 FILE_NOT_FOUND");
    BOOST_TEST(screen.get("/dir?path=" + folder + "/absent").outcome() == "404 FILE_NOT_FOUND");
    BOOST_TEST(screen.get("/dir?path=" + folder + "/pipe").outcome() == "400 INVALID_ARGUMENT");
}

BOOST_AUTO_TEST_CASE(files_that_misstate_their_size_are_read_whole) {
    for (const std::string path : {"/proc/version", "/sys/devices/system/cpu/online"}) {
        BOOST_TEST(download(path) == sh("cat " + path));
    }
}

BOOST_AUTO_TEST_CASE(a_listing_has_folders_first_and_pages_through_any_names) {
    in_folder(
        "mkdir zoo; printf abc > a; touch -d @1700000000 a; ln -s a b; mkfifo c; touch $'d\\xfe' $'d\\xff'");
    std::string seen;
    std::string after;
    do {
        const Json page = screen.get("/dir?limit=1&path=" + folder + after).ok();
        seen += page["data"].at(0)["name"].as_string() + ":" + page["data"].at(0)["type"].as_string() + " ";
        after = page["next"].is_null() ? "" : "&after=" + page["next"].as_string();
    } while (!after.empty());
    BOOST_TEST(seen == "zoo:dir a:file b:symlink c:other d\uFFFD:file d\uFFFD:file ");
    const Json entry = screen.get("/dir?path=" + folder + "/").ok()["data"].at(1);
    BOOST_TEST(entry["size_bytes"] == 3);
    BOOST_TEST(entry["modified_at"] == "2023-11-14T22:13:20.000Z");
}

BOOST_AUTO_TEST_CASE(a_large_folder_is_listed_in_order_with_nothing_missing) {
    in_folder("seq 10000 12499 | xargs touch");
    int expected = 10'000;
    std::string after;
    do {
        const Json page = screen.get("/dir?limit=1000&path=" + folder + after).ok();
        for (const Json& entry : page["data"].items()) {
            BOOST_TEST_REQUIRE(entry["name"] == std::to_string(expected++));
        }
        after = page["next"].is_null() ? "" : "&after=" + page["next"].as_string();
    } while (!after.empty());
    BOOST_TEST(expected == 12'500);
}

BOOST_AUTO_TEST_CASE(an_upload_that_is_cut_off_leaves_no_trace) {
    screen.put(file("kept"), "old").ok();
    for (const char* name : {"kept", "new/folder/file"}) {
        {
            const Fd connection = stall_upload(name);
            BOOST_TEST(in_folder("ls -A; cat kept") == "kept\nold");
        }
        eventually("the upload to be dropped", [&] { return uploads_held() == 0; });
        BOOST_TEST(in_folder("ls -A; cat kept") == "kept\nold");
    }
}

BOOST_AUTO_TEST_CASE(stalled_transfers_hold_up_nothing_else) {
    in_folder("truncate -s 1G sparse");
    const Fd not_reading = screen.open_raw("GET", file("sparse"));
    const Fd not_writing = stall_upload("stalled");
    const std::string bytes = noise_bytes(3 << 20);
    screen.put(file("other"), bytes).ok();
    BOOST_TEST((screen.get(file("other")).body == bytes));
    BOOST_TEST(sh("echo ok") == "ok\n");
}

BOOST_AUTO_TEST_CASE(a_file_that_shrinks_is_never_passed_off_as_whole) {
    in_folder("truncate -s 1G sparse");
    Client other = screen;
    bool cut = false;
    const auto sink = [&](std::string_view) {
        if (!std::exchange(cut, true)) {
            shell(other, "truncate -s 0 " + folder + "/sparse");
        }
    };
    BOOST_CHECK_THROW(screen.send({.method = "GET", .url = file("sparse"), .sink = sink}), std::exception);
    BOOST_TEST(cut);
}

BOOST_AUTO_TEST_SUITE_END()
