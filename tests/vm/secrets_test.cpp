#include <set>

#include "tests/vm/shell.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct WithSecrets : Shell {
    WithSecrets() = default;
    WithSecrets(const WithSecrets&) = delete;

    ~WithSecrets() {
        for (const std::string& name : names) {
            BOOST_CHECK_NO_THROW(cli({"secret", "delete", "--state", server.state(), name}));
        }
    }

    ProcessResult set_secret(const std::string& name, const std::string& value) {
        names.insert(name);
        return cli({"secret", "set", "--state", server.state(), "--screens", id, name}, value);
    }

    /// For the screen by its name, and with the line end of a file from Windows.
    void set_token() {
        names.insert("TOKEN");
        run_checked({program, "secret", "set", "--state", server.state(), "--screens", "fresh", "TOKEN"},
                    token + "\r\n");
    }

    std::string files_with_token() const {
        return run_process({"grep", "-rlF", "--exclude=base-*", "--exclude=memory-*", token, server.state()})
            .out;
    }

    const std::string token = "Grüße-7Qx!";
    std::set<std::string> names;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(secrets, WithSecrets)

BOOST_AUTO_TEST_CASE(real_programs_print_no_secret_however_they_quote_it) {
    set_secret("PASSWORD", "Winter$2027!");
    set_secret("QUOTED", "Winter \"it's\" \\ö😀&/");
    set_secret("PEM", "Winter one\n\tWinter two\nWinter three");
    BOOST_TEST(set_secret("PATH", "/nowhere").err.find("Choose another name") != std::string::npos);

    BOOST_TEST(cli({"exec", "--no-secrets", id, "printenv", "PASSWORD"}).status == 1);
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

BOOST_AUTO_TEST_CASE(a_secret_is_typed_and_exported_and_is_in_no_file_of_the_server) {
    set_token();
    BOOST_TEST(sh(R"(echo "$TOKEN"; printf %s "$TOKEN" | wc -c)") == "************\n12\n");
    launch("exec " + install("widgets.py") + " >/dev/shm/widgets");
    await_window("Widgets");
    on("click", "City");
    act(R"([{"type": "type", "secret": "TOKEN"}])");
    eventually("the secret in the field", [&] { return element("City")["value"] == "[TOKEN]"; });
    BOOST_TEST(download("/dev/shm/widgets").ends_with("city " + token + "\n"));
    BOOST_TEST(files_with_token() == "");
}

BOOST_AUTO_TEST_CASE(the_fork_of_a_screen_that_has_had_a_secret_has_only_the_disk, *slow) {
    set_token();
    sh(R"(echo kept >note; echo "$TOKEN" >/dev/shm/note)");
    const Json forked = api.finish(screen.post("/fork", "{}"));
    BOOST_TEST((forked["from_memory"] == false && has_text(forked["notice"], "without memory")));
    Client fork = api.on(forked["screen_id"].as_string());
    BOOST_TEST(shell(fork, R"(cat note; ls /dev/shm/note 2>/dev/null; echo "[$TOKEN]")") == "kept\n[]\n");
    BOOST_TEST(files_with_token() == "");
}

BOOST_AUTO_TEST_SUITE_END()
