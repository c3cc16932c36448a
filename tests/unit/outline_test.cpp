#include "guest/desktop/outline.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "machine/guest/desktop_applications.hpp"

namespace screenhost::guest {
namespace {

using wire::Trait;

std::vector<wire::Node> random_tree(std::mt19937& random) {
    std::vector<wire::Node> nodes(1 + random() % 60);
    std::vector<int> path;
    for (int i = 0; i < std::ssize(nodes); ++i) {
        path.resize(i == 0 ? 0 : 1 + random() % path.size());
        wire::Node& node = nodes[i];
        node = {.handle = std::to_string(i),
                .parent = i == 0 ? -1 : path.back(),
                .name = std::string(random() % 2, "xyz"[random() % 3])};
        node.set(Trait::Actionable, i > 0 && random() % 3 == 0);
        node.set(Trait::Offscreen, i > 0 && (nodes[node.parent].is(Trait::Offscreen) || random() % 6 == 0));
        path.push_back(i);
    }
    return nodes;
}

std::ptrdiff_t count_with(const std::vector<wire::Node>& nodes, bool offscreen) {
    return std::count_if(nodes.begin(), nodes.end(), [&](const wire::Node& node) {
        return node.is(Trait::Actionable) && node.is(Trait::Offscreen) == offscreen;
    });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(outlines)

BOOST_AUTO_TEST_CASE(a_choice_keeps_order_and_ancestry_and_prefers_what_is_in_sight) {
    std::mt19937 random(11);
    for (int round = 0; round < 1000; ++round) {
        const std::vector<wire::Node> all = random_tree(random);
        const auto room = static_cast<std::uint32_t>(1 + random() % 20);
        const wire::Tree tree = choose_nodes(all, {.max_elements = room});
        const std::ptrdiff_t elements = count_with(all, false) + count_with(all, true);
        BOOST_TEST_REQUIRE(count_with(tree.nodes, false) ==
                           std::min<std::ptrdiff_t>(room, count_with(all, false)));
        BOOST_TEST_REQUIRE(count_with(tree.nodes, false) + count_with(tree.nodes, true) ==
                           std::min<std::ptrdiff_t>(room, elements));
        BOOST_TEST_REQUIRE((tree.cut == wire::Cut::ElementCap) == (elements > room));
        for (std::size_t i = 1; i < tree.nodes.size(); ++i) {
            int origin = std::stoi(tree.nodes[i].handle);
            BOOST_TEST_REQUIRE(origin > std::stoi(tree.nodes[i - 1].handle));
            const int above = std::stoi(tree.nodes.at(tree.nodes[i].parent).handle);
            while (origin > above) {
                origin = all[origin].parent;
            }
            BOOST_TEST_REQUIRE(origin == above);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_largest_tree_fits_in_a_frame) {
    for (const std::size_t length : {1, 30, 4000}) {
        wire::Node node{.handle = ":1.100 /org/a11y/atspi/accessible/10000",
                        .parent = 0,
                        .role = "table cell",
                        .name = std::string(length, 'x')};
        node.set(Trait::Actionable);
        std::vector nodes(5000, node);
        nodes.front().parent = -1;
        wire::Tree tree = choose_nodes(nodes, {.max_elements = 4000});
        for (wire::Node& each : tree.nodes) {
            each.box = Rect();
            each.actions = {"expand or contract", "edit", "activate"};
        }
        BOOST_TEST((tree.cut != wire::Cut::None && wire::encode(tree).size() < wire::max_payload));
    }
}

BOOST_AUTO_TEST_CASE(texts_are_cut_between_characters) {
    BOOST_TEST(start_of("äöüß", 2) == "äöü");
    std::string shown;
    for (std::size_t i = 0; i < wire::max_terminal_length; ++i) {
        shown += "東";
    }
    BOOST_TEST((terminal_text("earlier" + shown + "\n\n") == shown));
}

BOOST_AUTO_TEST_CASE(a_guests_nodes_are_brought_within_their_limits) {
    std::vector<wire::Node> nodes{
        {.parent = 5, .name = "\xff"},
        {.parent = 1, .value = std::string(9000, 'x'), .box = Rect{9, 0, INT_MIN, INT_MAX}}};
    machine::sanitize(nodes);
    BOOST_TEST((nodes[0].parent == -1 && nodes[1].parent == -1 && nodes[0].name == "\uFFFD"));
    BOOST_TEST((nodes[1].value->size() < 510 && nodes[1].box == Rect{9, 0, 9, 100'000}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace screenhost::guest
