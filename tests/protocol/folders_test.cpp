#include <future>
#include <set>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "tests/protocol/stage.hpp"
#include "tests/support/scratch.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

using wire::EntryType;
using Contents = std::map<std::string, std::string>;

struct WithFolder : Helper {
    using Helper::Helper;

    /// A name that ends in a slash is a folder.
    std::unique_ptr<machine::Channel> send(const Contents& contents) {
        auto channel = folders.unpack(name, budget);
        for (const auto& [path, bytes] : contents) {
            const bool is_folder = path.ends_with('/');
            const wire::FolderItem item{path.substr(0, path.size() - (is_folder ? 1 : 0)),
                                        is_folder ? EntryType::Dir : EntryType::File, 0755, bytes.size(),
                                        modified_ms};
            channel->send_all(wire::item_head(item) + bytes, budget);
        }
        return channel;
    }

    void unpack(const Contents& contents) {
        const auto channel = send(contents);
        channel->finish();
        while (!channel->await_bytes(budget).empty()) {
        }
    }

    Contents pack() {
        const machine::PackedFolder packed = folders.pack(name, budget);
        std::string bytes;
        for (std::string_view piece; !(piece = packed.items->await_bytes(budget)).empty();) {
            bytes += piece;
        }
        Contents contents;
        for (std::size_t at = 0; at < bytes.size();) {
            const auto head = wire::Decoder(std::string_view(bytes).substr(at)).next<std::string>();
            const auto item = wire::decode<wire::FolderItem>(head);
            contents[item.path + (item.type == EntryType::Dir ? "/" : "")] =
                bytes.substr(at + 4 + head.size(), item.size);
            at += 4 + head.size() + item.size;
        }
        BOOST_TEST(packed.summary.totals.items == contents.size());
        return contents;
    }

    bool has_staging_folder() const {
        return std::ranges::any_of(
            std::filesystem::recursive_directory_iterator(home), [](const auto& entry) {
                return entry.is_directory() && entry.path().filename().native().starts_with(".screenhost-");
            });
    }

    static constexpr std::int64_t modified_ms = 1'600'000'000'000;
    const std::string top = new_id("folder");
    const std::string name = top + "/in/here";
};

}  // namespace

BOOST_AUTO_TEST_SUITE(folders)

ON_BOTH(a_folder_comes_back_as_it_went_and_a_second_one_is_merged_in, WithFolder) {
    Contents contents{{"a/", ""},
                      {"a/é 日本.txt", "text"},
                      {"empty/", ""},
                      {"large", std::string(700'001, 'x')},
                      {"none", ""}};
    unpack(contents);
    BOOST_TEST((pack() == contents));
    BOOST_TEST(folders.describe(name + "/large", budget).modified_ms == modified_ms);
    BOOST_TEST(folders.describe(name + "/a", budget).modified_ms == modified_ms);

    unpack({{"a/b/new", "new"}, {"large", "small"}});
    contents.insert({{"a/b/", ""}, {"a/b/new", "new"}});
    contents["large"] = "small";
    BOOST_TEST((pack() == contents));
    BOOST_TEST(!has_staging_folder());
}

ON_BOTH(an_unfinished_or_conflicting_folder_changes_nothing, WithFolder) {
    {
        const auto channel = send({{"a", "never"}});
        channel->abort();
        BOOST_TEST(channel->close(budget).has_value());
    }
    BOOST_TEST(!std::filesystem::exists(home / top));

    const Contents before{{"a", "old"}, {"z/", ""}};
    unpack(before);
    BOOST_TEST(refusal_of([&] { unpack({{"a", "new"}, {"z", "a file"}}); }) == "INVALID_ARGUMENT");
    BOOST_TEST(refusal_of([&] { unpack({{"a/below", "new"}}); }) == "INVALID_ARGUMENT");
    BOOST_TEST((pack() == before));
    BOOST_TEST(!has_staging_folder());
    BOOST_TEST(refusal_of([&] { folders.pack(name + "/a", budget); }) == "INVALID_ARGUMENT");
    BOOST_TEST(refusal_of([&] { folders.unpack(name + "/a", budget); }) == "INVALID_ARGUMENT");
    BOOST_TEST(refusal_of([&] { folders.pack(name + "/absent", budget); }) == "FILE_NOT_FOUND");
}

ON_WINDOWS(a_name_that_windows_would_read_as_another_is_refused, WithFolder) {
    for (const char* bad : {R"(..\..\out)", "a:stream", "dot.", "NUL.txt", "com1/a"}) {
        BOOST_TEST(refusal_of([&] { unpack({{bad, "x"}}); }) == "INVALID_ARGUMENT", bad);
    }
    BOOST_TEST(refusal_of([&] { unpack({{"Name", "1"}, {"name", "2"}}); }) == "INVALID_ARGUMENT");
    BOOST_TEST(refusal_of([&] { unpack({{"Dir/a", "1"}, {"dir/b", "2"}}); }) == "INVALID_ARGUMENT");
    BOOST_TEST(!std::filesystem::exists(home / top));
}

ON_LINUX(a_commit_that_fails_midway_is_undone, WithFolder) {
    Contents before;
    Contents after{{"far/a", "new"}};
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        before[{letter}] = "old";
        after[{letter}] = after[{letter, '2'}] = "new";
    }
    unpack(before);
    // No file can be renamed onto another file system.
    const Scratch far("/dev/shm");
    std::filesystem::create_directory_symlink(far.path(), home / name / "far");
    BOOST_TEST(refusal_of([&] { unpack(after); }) != "nothing");
    std::filesystem::remove(home / name / "far");
    BOOST_TEST((pack() == before));
    BOOST_TEST(!has_staging_folder());
}

ON_LINUX(links_as_tar_writes_them_are_unpacked_and_none_replaces_its_own_target, WithFolder) {
    const auto channel = send({{"a", "text"}});
    channel->send_all(wire::item_head({"a", EntryType::File, 0, 0, 0, "a"}) +
                          wire::item_head({"soft", EntryType::Symlink, 0777, 0, modified_ms, "nowhere"}) +
                          wire::item_head({"again", EntryType::File, 0, 0, 0, "soft"}) +
                          wire::item_head({"to_a", EntryType::Symlink, 0777, 0, 0, "a"}),
                      budget);
    channel->finish();
    channel->await_bytes(budget);
    BOOST_TEST(folders.describe(name + "/again", budget).link == "nowhere");
    BOOST_TEST(folders.describe(name + "/soft", budget).modified_ms == modified_ms);
    BOOST_TEST(refusal_of([&] { folders.move(name + "/to_a", name + "/a", true, budget); }) ==
               "INVALID_ARGUMENT");
    BOOST_TEST(download(name + "/a") == "text");
}

ON_BOTH(the_home_folder_is_not_removed_by_any_name_or_from_above, WithFolder) {
    const std::string own = folders.describe("~", budget).path;
    const bool is_windows = own.find('\\') != std::string::npos;
    // None of these is recursive, so a failure of the guard costs nothing.
    for (const std::string& path :
         {own.substr(0, own.find_last_of("/\\")), is_windows ? lower_case(own) : own}) {
        BOOST_CHECK_EXCEPTION(folders.remove(path, false, budget), Error, [](const Error& error) {
            return std::string_view(error.what()).find("home folder") != std::string_view::npos;
        });
    }
}

ON_LINUX(of_several_moves_to_one_name_only_one_happens, WithFolder) {
    for (int round = 0; round < 100; ++round) {
        const std::string place = top + "/" + std::to_string(round);
        const Contents files{{"a", "1"}, {"b", "2"}, {"c", "3"}, {"d", "4"}};
        unpack(files);
        std::vector<std::future<std::string>> moves;
        for (const auto& file : files) {
            moves.push_back(std::async(std::launch::async, [&] {
                return refusal_of(
                    [&] { folders.move(name + "/" + file.first, place + "/in/one", false, budget); });
            }));
        }
        std::multiset<std::string> outcomes;
        for (auto& move : moves) {
            outcomes.insert(move.get());
        }
        BOOST_REQUIRE_EQUAL(outcomes.count("nothing"), 1U);
        BOOST_REQUIRE_EQUAL(outcomes.count("INVALID_ARGUMENT"), 3U);
    }
}

ON_BOTH(paths_are_made_described_moved_and_removed, WithFolder) {
    BOOST_TEST((folders.make_folder(name + "/", budget).type == EntryType::Dir));
    BOOST_TEST(folders.make_folder(name, budget).path.ends_with("here"));
    upload(name + "/a", "one");
    upload(name + "/b", "other");
    BOOST_TEST(folders.describe(name + "/b", budget).size == 5U);
    BOOST_TEST(refusal_of([&] { folders.make_folder(name + "/a", budget); }) == "INVALID_ARGUMENT");

    BOOST_TEST(refusal_of([&] { folders.move(name + "/a", name + "/b", false, budget); }) ==
               "INVALID_ARGUMENT");
    BOOST_TEST(folders.move(name + "/a", name + "/b", true, budget).size == 3U);
    BOOST_TEST(refusal_of([&] { folders.move(top, name + "/inside", false, budget); }) == "INVALID_ARGUMENT");
    folders.move(name, top + "/new/place", false, budget);
    BOOST_TEST(download(top + "/new/place/b") == "one");
    BOOST_TEST(refusal_of([&] { folders.describe(name, budget); }) == "FILE_NOT_FOUND");

    BOOST_TEST(refusal_of([&] { folders.remove(top, false, budget); }) == "INVALID_ARGUMENT");
    for (const std::string& home_again : {std::string("~"), std::string("."), top + "/.."}) {
        BOOST_TEST(refusal_of([&] { folders.remove(home_again, true, budget); }) == "INVALID_ARGUMENT");
    }
    folders.remove(top, true, budget);
    BOOST_TEST(!std::filesystem::exists(home / top));
    BOOST_TEST(refusal_of([&] { folders.remove(top, true, budget); }) == "FILE_NOT_FOUND");
}

BOOST_AUTO_TEST_SUITE_END()
