#include "hypervisor/disk/disks.hpp"

#include <future>
#include <map>
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "common/system/process.hpp"
#include "hypervisor/folders.hpp"
#include "tests/support/scratch.hpp"

namespace screenhost::hypervisor {
namespace {

namespace fs = std::filesystem;

struct SomeDisks {
    static fs::path image_at(const fs::path& path) {
        run_checked({"qemu-img", "create", "-f", "qcow2", path, "1M"});
        run_checked({"qemu-io", "-c", "write -P 255 0 1M", path});
        return path;
    }

    void create(const std::string& id, const fs::path& from) {
        disks.save_image(id, from);
        disks.create(id, id, 1);
    }
    fs::path base_of(const std::string& id) const { return disks.screens.files(id).layers.front(); }
    bool is_empty() const {
        return fs::is_empty(disks.screens.folder()) && fs::is_empty(disks.saves.folder());
    }

    test::Scratch scratch;
    Disks disks{scratch.path()};
    const fs::path image = image_at(scratch.path() / "image");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(disks_and_saves, SomeDisks)

BOOST_AUTO_TEST_CASE(a_disk_outlives_its_image_and_a_rebuilt_image_is_not_mistaken_for_the_old) {
    create("old", image);
    BOOST_TEST(fs::equivalent(base_of("old"), image));
    fs::rename(image_at(scratch.path() / "rebuilt"), image);
    create("new", image);
    BOOST_TEST(!fs::equivalent(base_of("old"), base_of("new")));
    fs::remove(image);
    BOOST_TEST(run_process({"qemu-img", "check", disks.screens.files("old").overlay}).status == 0);
}

BOOST_AUTO_TEST_CASE(an_image_on_another_file_system_is_copied_once) {
    const fs::path far = image_at("/dev/shm/screenhost-test-" + random_text(8));
    const ScopeGuard tidy([&] { fs::remove(far); });
    auto second = std::async([&] { create("second", far); });
    create("first", far);
    second.get();
    BOOST_TEST(fs::equivalent(base_of("first"), base_of("second")));
}

BOOST_AUTO_TEST_CASE(a_step_that_fails_changes_nothing_and_what_a_killed_one_left_is_removed) {
    BOOST_CHECK_THROW(create("screen", scratch.path() / "missing"), Error);
    BOOST_TEST(is_empty());
    create("screen", image);
    replace_file(disks.screens.files("screen").overlay, "the user's data");
    BOOST_CHECK_THROW(disks.create("screen", "missing", 1), Error);
    BOOST_CHECK_THROW(disks.save_at_rest("screen", "save"), Error);
    BOOST_CHECK_THROW(
        disks.add_memory("screen", "any", [](const Fd& /*file*/) { throw unavailable("Full."); }), Error);

    fs::create_directory(disks.screens.folder() / "screen.draft-left");
    BOOST_TEST(disks.screens.ids() == std::vector<std::string>{"screen"});
    disks.screens.remove_drafts();
    BOOST_TEST(names_in(disks.screens.folder()) == std::vector<std::string>{"screen"});
    BOOST_TEST(names_in(disks.saves.folder()) == std::vector<std::string>{"screen"});
    BOOST_TEST(disks.screens.files("screen").memory.empty());
    BOOST_TEST(read_file(disks.screens.files("screen").overlay) == "the user's data");
}

BOOST_AUTO_TEST_CASE(a_copy_that_races_the_removal_of_its_save_is_whole_or_absent) {
    create("screen", image);
    disks.add_memory("screen", "any", [](const Fd& file) { write_all(file, "memory"); });
    disks.save_at_rest("screen", "original");
    const std::size_t files = disks.saves.files("original").shared().size();
    for (int round = 0; round < 50; ++round) {
        disks.copy_save("original", "doomed");
        auto removal = std::async(std::launch::async, [&] { disks.remove_save("doomed"); });
        try {
            disks.copy_save("doomed", "copy");
            BOOST_TEST(disks.saves.files("copy").shared().size() == files);
        } catch (const Error&) {
            BOOST_TEST(!disks.saves.find("copy").has_value());
        }
        removal.get();
        disks.remove_save("copy");
    }
}

BOOST_AUTO_TEST_CASE(no_file_that_an_overlay_names_gets_into_a_save) {
    const fs::path secret = image_at(scratch.path() / "secret");
    run_checked({"qemu-io", "-c", "write -P 42 0 1M", secret});
    create("screen", image);
    const fs::path overlay = disks.screens.files("screen").overlay;
    run_checked({"qemu-img", "rebase", "-u", "-F", "qcow2", "-b", secret, overlay});
    disks.save_at_rest("screen", "save");
    BOOST_TEST(
        run_process({"qemu-io", "-r", "-c", "read -P 255 0 1M", disks.saves.files("save").layers.back()})
            .status == 0);

    run_checked({"qemu-img", "create", "-f", "qcow2", "-o", "data_file=" + secret.string(), overlay, "1M"});
    BOOST_CHECK_THROW(disks.save_at_rest("screen", "other"), Error);
}

BOOST_AUTO_TEST_CASE(hundreds_of_saves_one_on_another_keep_their_data_in_short_chains) {
    constexpr int blocks = 32;
    using Bytes = std::array<int, blocks>;
    // The image covers half of the blocks. Zeros must hide its data, through a merge too.
    Bytes bytes{};
    std::fill_n(bytes.begin(), blocks / 2, 255);
    std::map<std::string, Bytes> saved;
    std::mt19937 random(3);
    create("screen", image);
    for (int generation = 0; generation < 200; ++generation) {
        const auto block = random() % blocks;
        const int value = bytes.at(block) = random() % 3 == 0 ? 0 : generation + 1;
        run_checked(
            {"qemu-io", "-c",
             fmt::format("write {} {}k 64k", value == 0 ? "-z" : fmt::format("-P {}", value), block * 64),
             disks.screens.files("screen").overlay});
        const std::string save = fmt::format("save_{}", generation);
        disks.save_at_rest("screen", save);
        disks.create("screen", save, 1);
        BOOST_TEST(disks.screens.files("screen").layers.size() <= Disks::max_layers);
        if (random() % 4 == 0) {
            saved[save] = bytes;
        } else {
            disks.remove_save(save);
        }
    }
    disks.screens.remove("screen");
    disks.remove_save("screen");
    fs::remove(image);
    for (const auto& [save, expected] : saved) {
        std::vector<std::string> command{"qemu-io", "-r", disks.saves.files(save).layers.back()};
        for (int block = 0; block < blocks; ++block) {
            command.insert(command.end(),
                           {"-c", fmt::format("read -q -P {} {}k 64k", expected.at(block), block * 64)});
        }
        BOOST_TEST(run_process(command).status == 0, save);
        disks.remove_save(save);
    }
    BOOST_TEST(is_empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace screenhost::hypervisor
