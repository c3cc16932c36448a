#include <random>

#include <fmt/format.h>
#include <unistd.h>

#include "images/apt_sources.hpp"
#include "images/recipe.hpp"
#include "tests/images/image_folder.hpp"

using namespace screenhost;
using screenhost::test::ImageFolder;
using screenhost::test::mentions;

namespace {

struct RecipeFolder : ImageFolder {
    RecipeFolder() {
        write("motd.txt", "welcome");
        write("project/main.py", "print()");
        write("setup.sh", "#!/bin/sh\n");
    }

    images::Recipe read(std::string_view text) const {
        return images::load_recipe(write("recipe.yaml", text));
    }

    std::string complaint_about(std::string_view text) const {
        try {
            read(text);
        } catch (const Error& error) {
            BOOST_TEST(name_of(error.code()) == "INVALID_ARGUMENT");
            return error.what();
        }
        return "accepted";
    }

    std::string staged_hash(std::string_view text) const {
        const std::filesystem::path plan = folder / new_id("plan");
        images::unpack_builtin_recipes(plan / "recipes");
        images::stage_provisioning(plan / "provision", plan / "recipes", {read(text)});
        return images::hash_tree(plan);
    }

    const std::string example =
        "packages: [gimp, g++]\n"
        "files:\n"
        "  /etc/motd: motd.txt\n"
        "  /home/user/project: project\n"
        "scripts: [setup.sh]\n";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(image_recipes, RecipeFolder)

BOOST_AUTO_TEST_CASE(a_recipe_reads_the_same_however_it_is_typed) {
    const images::Recipe expected{
        {"gimp", "g++"},
        {{folder / "motd.txt", "/etc/motd"}, {folder / "project", "/home/user/project"}},
        {folder / "setup.sh"},
    };
    BOOST_CHECK(read(example) == expected);
    BOOST_CHECK(
        read("\xEF\xBB\xBF---\r\n# Mine\r\nPackages:\r\n  - GIMP\r\n  - \"g++\"  \r\n\r\nFILES:\r\n"
             "  - /etc//motd: ./motd.txt\r\n  - /home/user/project/: project/\r\nscripts: setup.sh") ==
        expected);
    BOOST_TEST(read("files: {/opt/: motd.txt}").files.at(0).to == "/opt/motd.txt");
    BOOST_TEST(read("packages: [a1]\npackages: [b2]\nfiles:\n").packages.size() == 2);
}

BOOST_AUTO_TEST_CASE(a_faulty_recipe_gets_its_line_and_cause) {
    BOOST_TEST(mentions(complaint_about("files:\npackage: [vim]"), "line 2: Unknown key \"package\""));
    BOOST_TEST(mentions(complaint_about("packages: vim gimp"), "\"vim gimp\" is not a package name"));
    BOOST_TEST(mentions(complaint_about("packages: [--purge]"), "not a package name"));
    BOOST_TEST(mentions(complaint_about("files: {motd.txt: /etc/motd}"), "path in the guest comes first"));
    BOOST_TEST(mentions(complaint_about("files: [motd.txt]"), "Write each file as"));
    BOOST_TEST(mentions(complaint_about("scripts:\n  - absent.sh"), "line 2: There is no file"));
    BOOST_TEST(mentions(complaint_about("scripts: [project]"), "This is a folder"));
    BOOST_TEST(mentions(complaint_about(" packages: [vim]\nscripts: [setup.sh]"), "More text follows"));
    BOOST_TEST(mentions(complaint_about("packages: [vim"), "line 1"));
    BOOST_TEST(mentions(complaint_about(""), "A recipe is YAML"));
    BOOST_TEST(mentions(complaint_about(std::string(2 << 20, '#')), "at most 1 MiB"));
}

BOOST_AUTO_TEST_CASE(a_damaged_recipe_is_refused_or_still_safe_to_use) {
    const std::string noise("-:,[]{}#&*!|>'\"%?./\\ \t\r\n\xff\0", 26);
    std::mt19937 random(7);
    int accepted = 0;
    for (int round = 0; round < 600; ++round) {
        std::string text = example;
        for (auto edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t place = random() % text.size();
            const std::size_t length = random() % 3;
            text.replace(place, length, 1, noise[random() % noise.size()]);
        }
        if (complaint_about(text) != "accepted") {
            continue;
        }
        ++accepted;
        const images::Recipe recipe = read(text);
        for (const std::string& package : recipe.packages) {
            BOOST_TEST((std::isalnum(package.at(0)) != 0 && package.find_first_of(" ,*?!\n") == package.npos),
                       text);
        }
        for (const images::Copy& copy : recipe.files) {
            BOOST_TEST((copy.to.is_absolute() && copy.to == copy.to.lexically_normal()), text);
            BOOST_TEST(std::filesystem::exists(copy.from), text);
        }
    }
    BOOST_TEST(accepted > 10);
}

BOOST_AUTO_TEST_CASE(the_hash_follows_contents_modes_and_targets_but_not_times) {
    const std::string first = staged_hash(example);
    write("motd.txt", "welcome");
    BOOST_TEST(staged_hash(example) == first);
    write("project/main.py", "print(1)");
    const std::string second = staged_hash(example);
    BOOST_TEST(second != first);
    std::filesystem::permissions(folder / "motd.txt", std::filesystem::perms::owner_all);
    BOOST_TEST(staged_hash(example) != second);
    BOOST_TEST(staged_hash("files: {/a: motd.txt}") != staged_hash("files: {/b: motd.txt}"));
}

BOOST_AUTO_TEST_CASE(a_folder_is_not_copied_into_itself) {
    BOOST_CHECK_THROW(staged_hash("files: {/opt/all: .}"), Error);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(image_catalog, ImageFolder)

BOOST_AUTO_TEST_CASE(only_whole_images_are_listed) {
    BOOST_TEST(images::Catalog(folder / "absent").list().empty());
    catalog.publish("zebra", blank_disk("a.qcow2", "3G"), "hash");
    catalog.publish("apple", blank_disk("b.qcow2"), "");
    write("images/notes.txt", "");
    write("images/broken/disk.qcow2", "QFI");
    const auto listed = catalog.list();
    BOOST_REQUIRE(listed.size() == 2);
    BOOST_TEST(listed[0].name == "apple");
    BOOST_TEST(listed[1].virtual_size == 3ULL << 30U);
    BOOST_TEST(listed[1].recipe_hash == "hash");
    BOOST_TEST(static_cast<int>(std::filesystem::status(listed[1].disk).permissions()) == 0444);
}

BOOST_AUTO_TEST_CASE(a_linked_disk_outlives_a_rebuild_and_a_delete) {
    catalog.publish("mine", blank_disk("old.qcow2", "1G"), "old");
    std::filesystem::create_hard_link(catalog.disk_of("mine"), folder / "screen");
    const std::string old_bytes = read_file(folder / "screen");
    catalog.publish("mine", blank_disk("new.qcow2", "2G"), "new");
    BOOST_TEST(catalog.list().at(0).virtual_size == 2ULL << 30U);
    catalog.remove("mine");
    BOOST_TEST(std::filesystem::is_empty(catalog.folder()));
    BOOST_CHECK(read_file(folder / "screen") == old_bytes);
}

BOOST_AUTO_TEST_CASE(a_new_image_belongs_to_the_owner_of_the_folder) {
    const std::string owner = ::geteuid() == 0 ? "54321" : std::to_string(::geteuid());
    run_checked({"chown", owner, catalog.folder()});
    catalog.publish("mine", blank_disk("disk.qcow2"), "hash");
    BOOST_TEST(run_checked({"stat", "--printf=%u", catalog.disk_of("mine")}) == owner);
}

BOOST_AUTO_TEST_CASE(a_name_never_leads_out_of_the_catalog) {
    blank_disk("disk.qcow2");
    for (const std::string& name :
         {std::string(".."), folder.string(), std::string(), std::string(300, 'a')}) {
        BOOST_TEST(!catalog.find(name));
        BOOST_CHECK_THROW(catalog.remove(name), Error);
        BOOST_CHECK_THROW(images::check_own_image_name(name), Error);
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(image_mirrors, ImageFolder)

BOOST_AUTO_TEST_CASE(only_debian_mirrors_are_used_and_the_guest_gets_no_secret) {
    const auto setup = images::apt_setup_from(
        "Vendor|bookworm|main|https://vendor.example/\n"
        "Debian|bookworm|main|cdrom://[Debian]/\n"
        "Debian|trixie|main|https://me:secret@mirror.example/debian/\n"
        "Debian|trixie|contrib|https://me:secret@mirror.example/debian/\n"
        "Debian|trixie-debug|main|https://debug.example/\n"
        "Debian|trixie-security|main|http://security.example/\n",
        "Acquire::http::Proxy \"http://proxy.example\";\n"
        "Acquire::Check-Valid-Until \"false\";\n");
    BOOST_TEST(setup.guest.sources ==
               "deb https://mirror.example/debian/ bookworm contrib main\n"
               "deb http://security.example/ bookworm-security main\n");
    BOOST_TEST(setup.guest.options == "Acquire::Check-Valid-Until \"false\";\n");
    BOOST_TEST(mentions(setup.build.sources, "me:secret@mirror.example"));
    BOOST_TEST(mentions(setup.build.options, "proxy.example"));
}

BOOST_AUTO_TEST_CASE(a_mirror_list_stands_for_its_first_mirror) {
    const auto list = write("debian.list", "# Nearest first\nhttps://near.example/debian\tpriority:1\n");
    const auto setup =
        images::apt_setup_from(fmt::format("Debian|bookworm|main|mirror+file:{}/\n", list.string()), "");
    BOOST_TEST(setup.guest.sources == "deb https://near.example/debian bookworm main\n");
}

BOOST_AUTO_TEST_CASE(a_host_without_a_debian_mirror_is_refused) {
    BOOST_CHECK_THROW(images::apt_setup_from("Ubuntu|noble|main|http://mirror.example/\n", ""), Error);
}

BOOST_AUTO_TEST_SUITE_END()
