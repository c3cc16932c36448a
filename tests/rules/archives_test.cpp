// The conversion between tar and a guest's items, checked with GNU tar.

#include <sys/socket.h>

#include "common/system/process.hpp"
#include "tests/rules/port_rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using wire::EntryType, wire::FolderItem, wire::item_head;

namespace {

struct ArchiveRig : PeopleRig {
    /// Runs a shell script in an empty folder, and returns its output.
    static std::string on_host(const std::string& script, const std::string& input = "") {
        const Scratch place;
        return run_checked({"env", "-C", place.path(), "LC_ALL=C.UTF-8", "sh", "-ec", script}, input);
    }

    /// Returns the archive that the server makes of a guest's bytes, or nothing if it cuts the connection.
    std::optional<std::string> download(const std::string& items) {
        [[maybe_unused]] const auto guest = std::async(std::launch::async, [&] {
            const Fd end = vm->channels.accept();
            ::send(end.get(), items.data(), items.size(), MSG_NOSIGNAL);
        });
        try {
            return screen.get("/archive?path=a").body;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// Returns the reply, and the bytes that the guest got.
    std::pair<Response, std::string> upload(const std::string& archive) {
        auto guest = std::async(std::launch::async, [&] {
            const Fd end = vm->channels.accept();
            std::string items = read_all(end);
            ::send(end.get(), "/there", 6, MSG_NOSIGNAL);
            return items;
        });
        Response reply = screen.put("/archive?path=a", archive);
        return {std::move(reply), guest.get()};
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(archive_rules, ArchiveRig)

BOOST_AUTO_TEST_CASE(a_guests_items_become_an_ordinary_tar) {
    const std::string long_name = "d/" + std::string(200, 'n') + "é\xFF";
    const std::string tar =
        download(item_head({"d", EntryType::Dir, 0700}) +
                 item_head({long_name, EntryType::File, 04755, 300'000, 1'600'000'000'000}) +
                 std::string(300'000, 'x') + item_head({"link", EntryType::Symlink, 0777, 0, 0, "d"}))
            .value();
    BOOST_TEST(on_host("tar -xp; stat -c '%a %s %Y' link/*; stat -c %a d; printf %s d/*", tar) ==
               "755 300000 1600000000\n700\n" + long_name);
    BOOST_TEST(on_host("tar -t", download("").value()) == "");
}

BOOST_AUTO_TEST_CASE(a_client_of_http_1_0_gets_the_tar_without_chunks) {
    const Fd client = connect_to(port);
    write_all(client, "GET /v1/screens/" + id +
                          "/archive?path=a HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer " +
                          screen.key() + "\r\n\r\n");
    write_all(vm->channels.accept(), item_head({"file"}));
    const std::string reply = read_all(client);
    BOOST_TEST(on_host("tar -t", reply.substr(reply.find(blank_line) + 4)) == "file\n");
}

BOOST_AUTO_TEST_CASE(nothing_from_a_guest_can_be_unpacked_outside_the_target) {
    const std::string link = item_head({"a", EntryType::Symlink, 0777, 0, 0, "/tmp"});
    const std::string dir = item_head({"a", EntryType::Dir});
    for (const std::string& items :
         {item_head({"../out"}), item_head({"/tmp/out"}), item_head({".."}), item_head({""}),
          dir + item_head({"a/../../out"}), dir + item_head({"a/"}), link + item_head({"a/out"}),
          link + item_head({"a"}), link + dir, link + item_head({std::string("a\0b", 3)}),
          item_head({"device", EntryType::Other}), item_head({"short", EntryType::File, 0, UINT64_MAX}),
          std::string("\xFF\xFF\xFF\xFF!"), dir.substr(0, 9)}) {
        BOOST_TEST(!download(items).has_value(), items);
    }
    BOOST_TEST(on_host("tar -tv | cut -c1",
                       download(item_head({"hard", EntryType::File, 0, 0, 0, "/etc/passwd"})).value()) ==
               "-\n");
}

BOOST_AUTO_TEST_CASE(archives_as_people_make_them_become_items) {
    const std::string files =
        "mkdir d; echo text >d/é; chmod 4751 d/é; ln d/é hard; ln -s d soft; touch -hd @1000 . d d/é soft; ";
    const std::string expected = item_head({"d", EntryType::Dir, 0755, 0, 1'000'000}) +
                                 item_head({"d/é", EntryType::File, 0751, 5, 1'000'000}) + "text\n" +
                                 item_head({"hard", EntryType::File, 0751, 0, 1'000'000, "d/é"}) +
                                 item_head({"soft", EntryType::Symlink, 0777, 0, 1'000'000, "d"});
    for (const char* tar :
         {"tar -c d hard soft", "tar -cz --sort=name .", "tar -c --format=pax ./d/ hard soft"}) {
        const auto [reply, items] = upload(on_host("umask 022; " + files + tar));
        BOOST_TEST(reply.ok() == Json::parse(R"({"path": "/there", "entries": 4, "size_bytes": 5})"), tar);
        BOOST_TEST(items.substr(items.size() - expected.size()) == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_bad_archive_is_refused_with_its_cause) {
    settings.max_file_bytes = 1 << 20;
    restart();
    vm = host.vm(id);
    const std::map<std::string, std::string> causes{
        {"true", "not a whole tar"},
        {"echo text", "not a whole tar"},
        {"seq 9999 >a; tar -c a | head -c 9000", "not a whole tar"},
        {"seq 9999 >a; tar -cz a | head -c 9000", "not a whole tar"},
        {"touch a; tar -cP \"$PWD/a\"", "leads outside"},
        {"touch a; mkdir d; tar -cP d/../a", "leads outside"},
        {"touch a; tar -cz a | gzip", "compressed more than once"},
        {R"sh(python3 -c "import sys, tarfile as t; h = t.TarInfo('b'); h.type = t.LNKTYPE; h.linkname = 'a'
h.pax_headers = {'size': '512'}; sys.stdout.buffer.write(h.tobuf(t.PAX_FORMAT) + bytes(2048))")sh",
         "but has contents"},
        {"mkfifo a; tar -c a", "is a pipe"},
        {"truncate -s 1T a; tar -czS a", "limit of 1048576 bytes"}};
    for (const auto& [script, cause] : causes) {
        const Json error = upload(on_host(script)).first.error();
        BOOST_TEST(has(error["message"].as_string(), cause), script << ": " << error);
        BOOST_TEST(error["outcome"] == "not_applied", script);
    }
}

BOOST_AUTO_TEST_CASE(rule_7_a_take_over_stops_a_folder_either_way) {
    const Fd uploader = screen.open_raw("PUT", "/archive?path=a", "Content-Length: 99999\r\n");
    const Fd unpacking = vm->channels.accept();
    const Fd downloader = screen.open_raw("GET", "/archive?path=a");
    const Fd packing = vm->channels.accept();
    read_until(downloader, blank_line);
    take();
    BOOST_TEST(vm->channels.count() == 0);
    BOOST_TEST(has(read_all(uploader), R"("outcome":"not_applied")"));
    BOOST_TEST(read_all(downloader) == "");
}

BOOST_AUTO_TEST_SUITE_END()
