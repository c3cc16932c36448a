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
