#include <random>

#include "common/process.hpp"
#include "common/undo.hpp"
#include "tests/support/scratch.hpp"
#include "tests/vm/fresh_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct HostScript : FreshScreen {
    /// Runs a script on the host, in which `screenhost` is the program, $S the screen and $STATE the server's
    /// folder.
    ProcessResult script(const std::string& text, std::string_view input = {}) {
        return run_process(
            {"env", "-C", folder.path(),
             "PATH=" + std::filesystem::absolute(program).parent_path().string() + ":/usr/bin:/bin",
             "SCREENHOST_URL=http://127.0.0.1:" + std::to_string(server.port()),
             "SCREENHOST_KEY=" + api.key(), "S=" + id, "STATE=" + server.state().string(), "bash", "-c",
             text},
            input);
    }

    ProcessResult set_secret(const std::string& name, const std::string& value) {
        return script("screenhost secret set --state $STATE --screens $S " + name, value);
    }

    Scratch folder;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(from_a_script, HostScript)

BOOST_AUTO_TEST_CASE(real_programs_print_no_secret_however_they_quote_it) {
    const Undo remove([&] {
        script("for name in PASSWORD QUOTED PEM; do screenhost secret delete --state $STATE $name; done");
    });
    set_secret("PASSWORD", "Winter$2027!");
    set_secret("QUOTED", "Winter \"it's\" \\ö😀&/");
    set_secret("PEM", "Winter one\n\tWinter two\nWinter three");
    BOOST_TEST(set_secret("PATH", "/nowhere").err.find("Choose another name") != std::string::npos);

    BOOST_TEST(script("screenhost exec --no-secrets $S printenv PASSWORD").status == 1);
    BOOST_TEST(screen.get("").ok()["has_secrets"] == false);

    const std::string output = sh(R"sh(
        export -p; set; LC_ALL=C declare -p QUOTED PEM; printf '%q\n' "$PASSWORD" "$QUOTED" "$PEM"; echo $PEM
        mkdir named; touch "named/$PASSWORD" "named/$PEM"; ls --quoting-style=shell-escape named
        python3 -ISc 'import json, os, shlex, urllib.parse as url
for name in "PASSWORD", "QUOTED", "PEM":
    for spell in json.dumps, url.quote, url.quote_plus, shlex.quote, repr, ascii, str.encode:
        print(spell(os.environ[name]))')sh");
    BOOST_TEST(output.find("declare -x PASSWORD=\"*************\"") != std::string::npos);
    BOOST_TEST(output.find("Winter") == std::string::npos, output);

    set_secret("PASSWORD", "another value");
    const Json names = screen.get("/dir?path=named").ok()["data"];
    BOOST_TEST(names.at(0)["name"] == "[PEM]");
    BOOST_TEST(names.at(1)["name"] == "[PASSWORD]");
}

BOOST_AUTO_TEST_CASE(exec_passes_stdin_whole_or_says_why_not_and_an_idle_one_holds_nothing_up) {
    BOOST_TEST(script("echo hi | screenhost exec $S cat").out == "hi\n");
    BOOST_TEST(script("echo hi | screenhost exec -n $S cat").out.empty());

    // The producer is slower than the wait for an idle stdin.
    BOOST_TEST(script("(sleep 1.5; echo late) | timeout 600 screenhost exec $S cat").out == "late\n");

    std::string bytes(600'000, ' ');
    std::ranges::generate(bytes, std::minstd_rand(1));
    BOOST_TEST((script("screenhost exec $S cat", bytes).out == bytes));
    const ProcessResult endless = script("yes | screenhost exec $S touch ran");
    BOOST_TEST(endless.status == 1);
    BOOST_TEST(endless.err.find("over 2 MiB") != std::string::npos);

    // The script has both ends of this pipe, so it never ends.
    const ProcessResult idle = script("mkfifo idle; exec 0<>idle; screenhost exec $S cat - ran; echo $?");
    BOOST_TEST(idle.err.find("stdin is idle") != std::string::npos);
    BOOST_TEST(idle.out == "1\n");
    BOOST_TEST(script("seq 2 >list; while read -r n; do screenhost exec $S echo $n; done <list").out ==
               "1\n2\n");
}

BOOST_AUTO_TEST_SUITE_END()
