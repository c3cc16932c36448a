// A host's copy of the fleet's directory, on its own.

#include "fleet/roster.hpp"

#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

using namespace screenhost;

BOOST_AUTO_TEST_CASE(a_roster_uses_an_ids_mark_only_while_the_id_has_no_entry) {
    fleet::Roster roster;
    roster.apply("hosts/a", R"({"address": "a:1", "mark": "aaaaa"})");
    roster.apply("hosts/b", R"({"address": "b:1", "mark": "bbbbb"})");
    const std::string id = "scr_aaaaa000000000000000";
    const auto owner_of = [&](const std::string& id) {
        return roster.owner_of(id).value_or(fleet::Peer()).name;
    };
    BOOST_TEST(owner_of(id) == "a");

    const Json entry =
        Json::object({{"id", id}, {"name", "moved"}, {"host", "b"}, {"created_at", format_time({})}});
    roster.apply("entries/" + id, entry.dump());
    BOOST_TEST(owner_of(id) == "b");
    BOOST_TEST(owner_of("op_aaaaa000000000000000") == "a");
    BOOST_TEST(roster.is_named_elsewhere(fleet::Collection::Screens, "moved", "aaaaa"));
    BOOST_TEST(!roster.is_named_elsewhere(fleet::Collection::Screens, "moved", "bbbbb"));

    roster.apply("hosts/b", std::nullopt);
    BOOST_TEST(owner_of(id).empty());
    BOOST_TEST(roster.count(fleet::Collection::Screens) == 0);
    roster.apply("entries/" + id, std::nullopt);
    BOOST_TEST(owner_of(id) == "a");
}

BOOST_AUTO_TEST_CASE(a_roster_pages_through_what_is_left_after_any_changes) {
    std::mt19937 random(8);
    fleet::Roster roster;
    roster.apply("hosts/a", R"({"address": "a:1", "mark": "aaaaa"})");
    std::map<std::string, Json> expected;
    for (int round = 0; round < 2000; ++round) {
        const int number = static_cast<int>(random() % 40);
        const std::string id = fmt::format("scr_{}{:015}", number % 8 == 0 ? "zzzzz" : "aaaaa", number);
        const Json entry = Json::object({{"id", id},
                                         {"name", std::to_string(random() % 5)},
                                         {"state", random() % 4 == 0 ? "deleted" : "running"},
                                         {"created_at", format_time(Time(Millis(random() % 9)))}});
        const bool gone = random() % 3 == 0;
        roster.apply("entries/" + id, gone ? std::nullopt : std::optional(entry.dump()));
        expected.erase(id);
        if (!gone && entry["state"] == "running" && number % 8 != 0) {
            expected[id] = entry;
        }
        std::map<std::string, Json> found;
        fleet::Query query{.filter = {.limit = 1 + static_cast<int>(random() % 9)}};
        for (bool more = true; more;) {
            const screens::Page<Json> page = roster.list(screens::Scope::whole_server(), query);
            for (const Json& item : page.items) {
                BOOST_TEST_REQUIRE((fleet::cursor_of(item) < query.after.value_or("9")));
                query.after = fleet::cursor_of(found[item["id"].as_string()] = item);
            }
            more = page.more;
        }
        BOOST_TEST_REQUIRE((found == expected));
        BOOST_TEST_REQUIRE(roster.is_named_elsewhere(fleet::Collection::Screens, "3", "other") ==
                           std::any_of(found.begin(), found.end(),
                                       [](const auto& one) { return one.second["name"] == "3"; }));
    }
}
