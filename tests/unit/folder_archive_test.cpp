#include <array>
#include <set>

#include <archive.h>
#include <archive_entry.h>
#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <sys/mman.h>

#include "cli/client/archive/pack.hpp"
#include "cli/client/archive/unpack.hpp"
#include "common/system/process.hpp"
#include "tests/support/scratch.hpp"

using namespace screenhost;
using namespace screenhost::cli;

namespace {

namespace fs = std::filesystem;

struct TarEntry {
    std::string name;
    unsigned type = AE_IFREG;
    /// A file's bytes, or where a link leads.
    std::string text = "from the guest";
    unsigned mode = 0644;
};

/// A value for TarEntry::type. In libarchive, a hard link has no type of its own.
constexpr unsigned tar_hard_link = 0;

std::string tar_of(const std::vector<TarEntry>& entries) {
    std::string bytes(1 << 20, '\0');
    std::size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format_gnutar(writer);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const TarEntry& entry : entries) {
        archive_entry* header = archive_entry_new();
        archive_entry_set_pathname(header, entry.name.c_str());
        archive_entry_set_mode(header, entry.type | entry.mode);
        archive_entry_set_size(header, entry.type == AE_IFREG ? std::ssize(entry.text) : 0);
        if (entry.type == AE_IFLNK) {
            archive_entry_set_symlink(header, entry.text.c_str());
        } else if (entry.type == tar_hard_link) {
            archive_entry_set_hardlink(header, entry.text.c_str());
        }
        BOOST_REQUIRE(archive_write_header(writer, header) == ARCHIVE_OK);
        archive_write_data(writer, entry.text.data(), static_cast<std::size_t>(archive_entry_size(header)));
        archive_entry_free(header);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
}

std::string names_under(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        names.insert(entry.path().lexically_relative(folder));
    }
    std::string text;
    for (const std::string& name : names) {
        text += (text.empty() ? "" : " ") + name;
    }
    return text;
}

std::string pack_all(FolderPacker& packer) {
    std::string bytes;
    std::array<char, 1000> piece{};
    while (const std::size_t count = packer.read(piece)) {
        bytes.append(piece.data(), count);
    }
    return bytes;
}

/// A folder to unpack into, and beside it one that every case must leave as it was.
struct TargetFolder {
    TargetFolder() {
        create_directory(target);
        create_directory(outside);
        replace_file(outside / "precious", "mine");
    }

    void teardown() const {
        BOOST_TEST(names_under(outside) == "precious");
        BOOST_TEST(read_file(outside / "precious") == "mine");
        BOOST_TEST(static_cast<int>(fs::status(outside / "precious").permissions()) == 0600);
        BOOST_TEST(fs::hard_link_count(outside / "precious") == 1U);
        BOOST_TEST(std::distance(fs::directory_iterator(scratch.path()), {}) == 2);
    }

    /// Returns the error's message, or "" if there is none.
    std::string unpack(std::string_view bytes) try {
        const Fd stream(::memfd_create("tar", MFD_CLOEXEC));
        write_all(stream, bytes);
        ::lseek(stream.get(), 0, SEEK_SET);
        unpack_archive(stream, open_file(target, O_PATH), [this](Tally now) { done = now; });
        return "";
    } catch (const Error& error) {
        return error.what();
    }

    void expect_refusal(const std::vector<TarEntry>& entries, const std::string& cause) {
        const std::string message = unpack(tar_of(entries));
        BOOST_TEST(message.find(cause) != std::string::npos, entries.back().name << " gave: " << message);
    }

    const test::Scratch scratch;
    const fs::path target = scratch.path() / "target";
    const fs::path outside = scratch.path() / "outside";
    Tally done;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(folder_archive, TargetFolder)

BOOST_AUTO_TEST_CASE(a_packed_folder_unpacks_the_same_twice_in_a_row) {
    const test::Scratch source;
    const std::string long_name(200, 'n');
    create_directories(source.path() / "a/empty");
    replace_file(source.path() / "a/東京 \xFF\n", std::string(200'000, 'x'), 0700);
    replace_file(source.path() / "a" / long_name, "");
    fs::create_symlink("/" + long_name, source.path() / "link");
    fs::last_write_time(source.path() / "a" / long_name,
                        fs::file_time_type::clock::now() - std::chrono::hours(48));
    ::mkfifo((source.path() / "pipe").c_str(), 0600);

    FolderPacker packer(source.path());
    const std::string bytes = pack_all(packer);
    BOOST_TEST(packer.skipped() == std::vector{source.path() / "pipe"});
    fs::remove(source.path() / "pipe");
    const auto facts = [](const fs::path& folder) {
        return run_checked({"sh", "-c", R"(find "$0" -type f -printf '%P %m %Ts\n' | sort)", folder});
    };
    for (int round = 0; round < 2; ++round) {
        BOOST_TEST(unpack(bytes) == "");
        BOOST_TEST(run_process({"diff", "-r", "--no-dereference", source.path(), target}).out == "");
        BOOST_TEST(facts(target) == facts(source.path()));
        // The stream also has the folder itself, which the packer does not count.
        BOOST_TEST((done.entries == 6 && packer.total().entries == 5));
        BOOST_TEST((done.bytes == 200'000 && packer.total().bytes == 200'000));
    }
}

BOOST_AUTO_TEST_CASE(a_file_is_packed_as_it_is_when_opened_and_must_not_shrink_after_that) {
    replace_file(target / "log", "short");
    FolderPacker listed_early(target);
    replace_file(target / "log", std::string(200'000, 'x'));
    pack_all(listed_early);
    BOOST_TEST(listed_early.done().bytes == 200'000);

    FolderPacker begun(target);
    // The headers of the folder and of the file.
    std::array<char, 1024> headers{};
    begun.read(headers);
    std::filesystem::resize_file(target / "log", 5);
    BOOST_CHECK_THROW(pack_all(begun), Error);
}

BOOST_AUTO_TEST_CASE(an_empty_folder_and_missing_parents_are_no_error) {
    BOOST_TEST(unpack(tar_of({})) == "");
    BOOST_TEST(unpack(tar_of({{"./", AE_IFDIR}, {"./a//b/./c"}})) == "");
    BOOST_TEST(names_under(target) == "a a/b a/b/c");
}

BOOST_AUTO_TEST_CASE(names_that_lead_out_are_refused) {
    for (const std::string& name :
         std::vector<std::string>{"../outside/new", "a/../../outside/precious", "..", outside / "new",
                                  "/" + (outside / "precious").string()}) {
        expect_refusal({{name}}, "leads out");
        expect_refusal({{name, AE_IFDIR}}, "leads out");
    }
    expect_refusal({{".", AE_IFLNK, outside}}, "the folder itself");
    BOOST_TEST(names_under(target) == "");
}

BOOST_AUTO_TEST_CASE(nothing_goes_through_a_link_from_the_archive) {
    for (const std::string& way : std::vector<std::string>{"../outside", outside}) {
        expect_refusal({{"door", AE_IFLNK, way}, {"door/new"}}, "a link or a file");
        expect_refusal({{"door", AE_IFLNK, way}, {"door/new/", AE_IFDIR}}, "a link or a file");
        expect_refusal({{"door", AE_IFLNK, way}, {"door/", AE_IFDIR, "", 0777}}, "a link or a file");
        expect_refusal({{"room", AE_IFDIR}, {"room/a"}, {"room", AE_IFLNK, way}, {"room/new"}},
                       "Is a directory");
        BOOST_TEST(unpack(tar_of({{"note", AE_IFLNK, way + "/precious"}, {"note"}})) == "");
        BOOST_TEST(!fs::is_symlink(target / "note"));
    }
    BOOST_TEST(names_under(target) == "door note room room/a");
}

BOOST_AUTO_TEST_CASE(nothing_goes_through_a_link_that_was_in_the_target) {
    fs::create_directory_symlink(outside, target / "door");
    fs::create_symlink(outside / "precious", target / "soft");
    fs::create_symlink(outside / "new", target / "dangling");
    fs::create_hard_link(outside / "precious", target / "hard");
    expect_refusal({{"door/precious"}}, "a link or a file");
    BOOST_TEST(unpack(tar_of({{"soft"}, {"dangling"}, {"hard"}})) == "");
    BOOST_TEST(read_file(target / "hard") == "from the guest");
}

BOOST_AUTO_TEST_CASE(hard_links_devices_and_pipes_are_refused) {
    expect_refusal({{"twin", tar_hard_link, outside / "precious"}}, "not a file");
    for (const unsigned type : {AE_IFCHR, AE_IFBLK, AE_IFIFO}) {
        expect_refusal({{"node", type}}, "not a file");
    }
    BOOST_TEST(names_under(target) == "");
}

BOOST_AUTO_TEST_CASE(special_mode_bits_are_dropped_and_a_closed_folder_is_filled) {
    BOOST_TEST(unpack(tar_of({{"bin", AE_IFDIR, "", 03000}, {"bin/su", AE_IFREG, "#!", 06700}})) == "");
    BOOST_TEST(static_cast<int>(fs::status(target / "bin").permissions()) == 0700);
    BOOST_TEST(static_cast<int>(fs::status(target / "bin/su").permissions()) == 0700);
}

BOOST_AUTO_TEST_CASE(a_cut_or_damaged_archive_is_an_error_and_leaves_no_part_of_a_file) {
    replace_file(target / "old", "as it was");
    for (const char* name : {"old", "new"}) {
        const std::string bytes = tar_of({{name, AE_IFREG, std::string(5000, 'x')}});
        BOOST_TEST(unpack(bytes.substr(0, 3000)).find("cut short") != std::string::npos);
        BOOST_TEST(unpack(bytes.substr(0, 100)).find("cut short") != std::string::npos);
    }
    BOOST_TEST(unpack(std::string(2000, '?')).find("damaged") != std::string::npos);
    BOOST_TEST(names_under(target) == "old");
    BOOST_TEST(read_file(target / "old") == "as it was");
}

BOOST_AUTO_TEST_CASE(an_error_shows_no_control_characters_of_a_name) {
    expect_refusal({{"../\033[2J"}}, "'../?[2J'");
}

BOOST_AUTO_TEST_SUITE_END()
