#include "backup/backup.hpp"

#include <random>

#include <boost/test/unit_test.hpp>
#include <sys/stat.h>

#include "common/system/process.hpp"
#include "hypervisor/disk/disks.hpp"
#include "hypervisor/disk/memory_file.hpp"
#include "screens/secrets/secrets.hpp"
#include "store/store.hpp"
#include "tests/support/scratch.hpp"

using namespace screenhost;
using namespace screenhost::test;
namespace fs = std::filesystem;

namespace {

/// A state folder with two small disks at rest, made from one image, and a backup of it. The first screen
/// is paused, and has a snapshot.
struct BackedUp {
    BackedUp() {
        const fs::path image = scratch.path() / "image.qcow2";
        run_checked({"qemu-img", "create", "-f", "qcow2", image, "1M"});
        run_checked({"qemu-io", "-c", "write -P 7 0 512k", image});
        store::Store store(state);
        store.setting(store::setting::instance, "abcd1234");
        hypervisor::Disks disks(state);
        for (const std::string& id : ids) {
            store.screens.put({.id = id, .name = id, .state = store::State::Stopped, .has_disk = true});
            disks.save_image(id, image);
            disks.create(id, id, 1);
            // Zeros written over the image's data must survive the backup like any other write.
            run_checked({"qemu-io", "-c", "write -z 0 64k", "-c", "write -P " + id.substr(4) + " 200k 1k",
                         disks.screens.files(id).overlay});
        }
        disks.add_memory(ids[0], "any",
                         [](const Fd& file) { hypervisor::write_at(file, 1 << 20, "memory"); });
        disks.save_at_rest(ids[0], "snap_1");
        store.saves.put({.id = "snap_1", .state = store::SaveState::Ready, .screen_id = ids[0]});
        for (const char* id : {"shot_1", "shot_2"}) {
            store.pictures.add({.id = id, .screen_id = ids[0], .format = "png"}, "picture");
        }
        secrets_in(store, state).set("TOKEN", "hunter2", std::nullopt);
        backup::make(state, folder);
    }

    screens::Secrets secrets_in(store::Store& store, const fs::path& place) const {
        return {store, clock, place / store::secrets_key_name};
    }

    std::string complaint() const try {
        backup::restore(folder, restored);
        return "none";
    } catch (const Error& error) {
        BOOST_TEST(!fs::exists(restored));
        return error.what();
    }

    const Clock clock;
    Scratch scratch;
    const fs::path state = scratch.path() / "state, \"old\"";
    const fs::path folder = scratch.path() / "my backup";
    const fs::path restored = scratch.path() / "new: state";
    const std::vector<std::string> ids{"scr_1", "scr_2"};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(backups, BackedUp)

BOOST_AUTO_TEST_CASE(disks_and_saves_come_back_the_same_and_share_their_files_under_a_new_mark) {
    const backup::Summary summary = backup::restore(folder / "", restored);
    BOOST_TEST((summary.disks == 2 && summary.saves == 1));
    const hypervisor::Disks before(state);
    const hypervisor::Disks after(restored);
    const auto same = [](const fs::path& one, const fs::path& other) {
        return run_process({"qemu-img", "compare", one, other}).status == 0;
    };
    for (const std::string& id : ids) {
        BOOST_TEST(same(after.screens.files(id).overlay, before.screens.files(id).overlay));
        BOOST_TEST(fs::equivalent(after.screens.files(id).layers[0], after.saves.files("snap_1").layers[0]));
        BOOST_TEST(after.saves.files(id).layers.size() == 1U);
    }
    const hypervisor::DiskFiles snapshot = after.saves.files("snap_1");
    BOOST_TEST(same(snapshot.layers.back(), before.screens.files(ids[0]).overlay));
    BOOST_TEST(fs::equivalent(snapshot.memory, after.screens.files(ids[0]).memory));
    BOOST_TEST(read_file(snapshot.memory).ends_with("memory"));
    BOOST_TEST(std::stoi(run_checked({"du", "-k", snapshot.memory})) < 100);
    store::Store store(restored);
    for (const char* id : {"shot_1", "shot_2"}) {
        BOOST_TEST(store.pictures.image(store.pictures.find(id).value()).value() == "picture");
    }
    BOOST_TEST(store.read_setting(store::setting::instance).size() == 8U);
    BOOST_TEST(store.read_setting(store::setting::instance) != "abcd1234");
}

BOOST_AUTO_TEST_CASE(screens_that_were_in_an_operation_come_back_stopped_or_paused) {
    using enum store::State;
    using enum store::OperationKind;
    store::Store live(state);
    const auto begin = [&](store::ScreenRow row, store::OperationKind kind,
                           const std::optional<std::string>& save_id = {}) {
        row.name = row.id;
        row.operation_id = "op_" + row.id;
        live.operations.put({.id = *row.operation_id, .screen_id = row.id, .kind = kind, .save_id = save_id});
        live.screens.put(row);
    };
    begin({.id = "scr_1", .state = Stopping, .has_disk = true}, Pause);
    begin({.id = "scr_2", .state = Stopping, .has_disk = true}, Pause);
    begin({.id = "scr_new"}, Create);
    begin({.id = "scr_fork", .parent_id = "scr_2"}, Fork);
    begin({.id = "scr_of_snapshot", .parent_id = "scr_1"}, Fork, "snap_1");
    begin({.id = "scr_orphan", .parent_id = "scr_gone"}, Fork);
    backup::make(state, scratch.path() / "midway");
    backup::restore(scratch.path() / "midway", restored);

    store::Store store(restored);
    for (const auto& [id, expected] : {std::pair("scr_1", Paused),
                                       {"scr_2", Stopped},
                                       {"scr_new", Stopped},
                                       {"scr_fork", Stopped},
                                       {"scr_of_snapshot", Stopped},
                                       {"scr_orphan", Deleted}}) {
        const store::ScreenRow row = store.screens.find(id).value();
        BOOST_TEST((row.state == expected && !row.operation_id), id << " is " << name_of(row.state));
        BOOST_TEST(store.operations.find("op_" + row.id).value().done_at.has_value());
    }
    const hypervisor::Disks disks(restored);
    run_checked({"qemu-img", "compare", disks.saves.files("scr_fork").layers.back(),
                 disks.screens.files("scr_2").overlay});
    BOOST_TEST(
        fs::equivalent(disks.saves.files("scr_of_snapshot").memory, disks.saves.files("snap_1").memory));
}

BOOST_AUTO_TEST_CASE(any_damage_is_named_before_anything_is_written) {
    std::mt19937 random(9);
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            files.push_back(entry.path());
        }
    }
    BOOST_TEST(files.size() == 9U);
    for (const fs::path& file : files) {
        const std::string name = file.lexically_relative(folder);
        const std::string whole = read_file(file);
        for (int round = 0; round < (name == "manifest.json" ? 40 : 2); ++round) {
            std::string changed = whole;
            changed[random() % (whole.size() - 1)] ^= 1;
            replace_file(file, changed);
            BOOST_TEST(complaint().find(name) != std::string::npos, name << ": " << complaint());
        }
        replace_file(file, whole.substr(0, whole.size() / 2));
        BOOST_TEST(complaint().find(name) != std::string::npos, name << ": " << complaint());
        fs::remove(file);
        BOOST_TEST(complaint().find(name) != std::string::npos, name << ": " << complaint());
        replace_file(file, whole);
    }
    BOOST_TEST(complaint() == "none");
}

BOOST_AUTO_TEST_CASE(nothing_is_overwritten_and_a_failed_backup_leaves_nothing) {
    const std::string before = read_file(folder / "manifest.json");
    BOOST_CHECK_THROW(backup::restore(folder, state), Error);
    BOOST_CHECK_THROW(backup::make(state, folder), Error);
    BOOST_CHECK_THROW(backup::make(state, state / "inside"), Error);
    BOOST_CHECK_THROW(backup::make(scratch.path() / "mistyped", restored), Error);
    BOOST_CHECK_THROW(backup::make(state, restored, true), Error);
    BOOST_TEST(!fs::exists(restored));
    BOOST_TEST(read_file(folder / "manifest.json") == before);
    BOOST_TEST(backup::verify(folder).disks == 2U);

    fs::remove(state / "disks/scr_2/disk.qcow2");
    BOOST_CHECK_THROW(backup::make(state, restored), Error);
    BOOST_TEST(!fs::exists(restored));
}

BOOST_AUTO_TEST_CASE(root_restores_for_the_user_who_owns_the_state_folder) {
    const uid_t owner = ::geteuid() == 0 ? 65534 : ::geteuid();
    fs::create_directory(restored);
    BOOST_TEST_REQUIRE(::chown(restored.c_str(), owner, -1) == 0);
    backup::restore(folder, restored);
    BOOST_TEST(run_checked({"find", restored, "!", "-uid", std::to_string(owner), "-o", "-type", "f", "-perm",
                            "/077"}) == "");
}

BOOST_FIXTURE_TEST_CASE(secrets_open_after_a_restore, BackedUp) {
    backup::restore(folder, restored);
    store::Store store(restored);
    BOOST_TEST(masked("hunter2", secrets_in(store, restored).of(ids[0])) == "[TOKEN]");
}

BOOST_AUTO_TEST_SUITE_END()
