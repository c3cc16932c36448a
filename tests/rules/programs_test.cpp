#include "common/system/process.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_AUTO_TEST_SUITE(programs)

const std::string built = SCREENHOST_BUILD_DIR "/screenhost";

BOOST_AUTO_TEST_CASE(the_client_stands_alone_and_finds_the_full_program_for_the_rest) {
    const Scratch prefix;
    const std::filesystem::path front = prefix.path() / "bin/screenhost";
    create_directory(front.parent_path());
    std::filesystem::copy_file(built, front);
    BOOST_TEST(run_checked({front, "ls", "--help"}).starts_with("List screens"));
    BOOST_TEST(run_checked({"ldd", front}).find("libvirt") == std::string::npos);
    BOOST_CHECK_EXCEPTION(run_checked({front, "serve", "--help"}), Error, [](const Error& error) {
        return std::string(error.what()).find("bin/screenhost-full") != std::string::npos;
    });

    create_directories(prefix.path() / "libexec/screenhost");
    std::filesystem::create_symlink(built + "-full", prefix.path() / "libexec/screenhost/screenhost-full");
    BOOST_TEST(run_checked({front, "serve", "--help"}).starts_with("Run the server"));
}

BOOST_AUTO_TEST_CASE(a_mistyped_command_is_named) {
    const ProcessResult result = run_process({built, "lst"});
    BOOST_TEST((result.status != 0 && result.err.find("no command 'lst'") != std::string::npos), result.err);
}

BOOST_AUTO_TEST_CASE(a_key_is_bound_to_a_screen_by_its_name) {
    const Scratch state;
    store::Store store(state.path());
    store.screens.put({.id = "scr_1", .name = "demo"});
    run_checked({built, "key", "create", "--state", state.path(), "--name", "job", "--permissions", "read",
                 "--screens", "demo"});
    BOOST_TEST((store.all_keys().at(0).screen_ids == std::set<std::string>{"scr_1"}));
}

BOOST_AUTO_TEST_SUITE_END()
