#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_AUTO_TEST_SUITE(migrations)

const std::array<EmbeddedFile, 3> steps = {{{"1", "CREATE TABLE t (a); INSERT INTO t VALUES ('kept')"},
                                            {"2", "ALTER TABLE t ADD b DEFAULT 'new'"},
                                            {"3", "DROP TABLE t; this is not SQL"}}};

BOOST_AUTO_TEST_CASE(a_database_is_upgraded_whole_or_not_at_all_and_never_opened_by_an_older_program) {
    const Scratch folder;
    const auto open = [&](std::size_t version) {
        store::Database database(folder.path() / "db", std::span(steps).first(version));
        return database.read("SELECT * FROM t").at(0).size();
    };
    BOOST_TEST(open(1) == 1U);
    BOOST_CHECK_THROW(open(3), Error);
    BOOST_TEST(open(1) == 1U);
    BOOST_TEST(open(2) == 2U);
    BOOST_CHECK_EXCEPTION(open(1), Error, [](const Error& error) {
        return std::string(error.what()).ends_with("Upgrade screenhost.");
    });
}

BOOST_AUTO_TEST_CASE(a_command_does_not_upgrade_the_database_of_a_running_server) {
    const Scratch folder;
    const auto open = [&] { store::Store(folder.path(), store::Upgrade::UnlessServing).all_keys(); };
    const auto old_format = [&] {
        return store::Database(folder.path() / store::database_name, migration_files().first(5))
            .read_number("PRAGMA user_version");
    };
    BOOST_TEST(old_format() == 5);
    std::optional<Fd> server = store::lock_state_folder(folder.path());
    BOOST_CHECK_EXCEPTION(open(), Error, [](const Error& error) {
        return std::string(error.what()).ends_with("Restart the server with this version first.");
    });
    BOOST_TEST(old_format() == 5);
    server.reset();
    open();
    server = store::lock_state_folder(folder.path());
    BOOST_CHECK_NO_THROW(open());
}

BOOST_FIXTURE_TEST_CASE(operations_that_an_earlier_release_left_unfinished_are_resumed, Rig) {
    using enum store::OperationKind;
    using store::State;
    using store::Step;
    struct Unfinished {
        store::OperationKind kind;
        State state;
        std::optional<std::string> reason;
        std::optional<std::string> progress;
        Step step;
        State end;
    };
    const std::vector<Unfinished> cases = {
        {Create, State::Provisioning, {}, "making the disk", Step::MakeDisk, State::Running},
        {Start, State::Starting, {}, "powering on", Step::Boot, State::Running},
        {Stop, State::Stopping, {}, {}, Step::ShutDown, State::Stopped},
        {Stop, State::Stopping, "forced", {}, Step::PowerOff, State::Stopped},
        {Restart, State::Restarting, {}, {}, Step::ShutDown, State::Running},
        {Restart, State::Restarting, {}, "shutting down", Step::ShutDown, State::Running},
        {Restart, State::Restarting, {}, "powering on", Step::Boot, State::Running},
        {Restart, State::Starting, {}, {}, Step::DropMemory, State::Running},
        {Pause, State::Stopping, {}, "saving the memory", Step::SaveMemory, State::Paused},
        {Reset, State::Restarting, {}, {}, Step::FindSource, State::Running},
        {Reset, State::Restarting, {}, "replacing the disk", Step::ReplaceDisk, State::Running},
        {Reset, State::Restarting, {}, "powering on", Step::Boot, State::Running},
        {Delete, State::Deleting, {}, {}, Step::PowerOff, State::Deleted},
        {Delete, State::Deleting, "was_running", {}, Step::ShutDown, State::Deleted},
        {Delete, State::Deleting, "was_paused", {}, Step::SaveMemory, State::Deleted},
        {SaveSnapshot, State::Running, {}, "saving", Step::Save, State::Running}};
    Log ids;
    std::generate_n(std::back_inserter(ids), cases.size(), [&] { return create(); });
    stop();
    store.saves.put({.id = "snap_1", .screen_id = ids.back()});
    for (std::size_t i = 0; i < cases.size(); ++i) {
        store::ScreenRow row = store.screens.find(ids[i]).value();
        row.state = cases[i].state;
        row.state_reason = cases[i].reason;
        row.has_disk = row.state != State::Provisioning;
        row.operation_id = "op_" + ids[i];
        store.screens.put(row);
        store.operations.put(
            {.id = *row.operation_id,
             .screen_id = row.id,
             .kind = cases[i].kind,
             .save_id = cases[i].kind == SaveSnapshot ? std::optional("snap_1") : std::nullopt,
             .progress = cases[i].progress});
    }
    for (const char* undo :
         {"DROP TRIGGER event_added", "DROP TRIGGER event_pruned", "DROP TABLE events",
          "ALTER TABLE operations DROP COLUMN step", "DROP TRIGGER ports_end_with_screen", "DROP TABLE ports",
          "ALTER TABLE commands DROP COLUMN interactive", "ALTER TABLE commands DROP COLUMN on_terminal",
          "ALTER TABLE commands DROP COLUMN private_to", "ALTER TABLE commands DROP COLUMN person_typed",
          "PRAGMA user_version = 5"}) {
        store.database.write(undo);
    }

    store::Store upgraded(folder.path());
    for (std::size_t i = 0; i < cases.size(); ++i) {
        BOOST_TEST((upgraded.operations.find("op_" + ids[i]).value().step == cases[i].step), "case " << i);
        BOOST_TEST(!upgraded.screens.find(ids[i]).value().state_reason);
    }
    screens::Service resumed({settings, upgraded, host, clock});
    for (std::size_t i = 0; i < cases.size(); ++i) {
        eventually("the operation to end",
                   [&] { return upgraded.operations.find("op_" + ids[i])->done_at.has_value(); });
        BOOST_TEST(!upgraded.operations.find("op_" + ids[i])->error_code, "case " << i);
        BOOST_TEST((upgraded.screens.find(ids[i])->state == cases[i].end), "case " << i);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_database_is_named_and_left_alone) {
    const Scratch folder;
    const std::string junk(5000, 'j');
    replace_file(folder.path() / "screenhost.db", junk);
    BOOST_CHECK_EXCEPTION(store::Store{folder.path()}, Error, [](const Error& error) {
        return std::string(error.what()).find("screenhost.db") != std::string::npos;
    });
    BOOST_TEST(read_file(folder.path() / "screenhost.db") == junk);
}

BOOST_AUTO_TEST_SUITE_END()
