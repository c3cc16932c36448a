#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "common/budget.hpp"
#include "common/text.hpp"
#include "tests/images/image_folder.hpp"

using namespace screenhost;
using namespace screenhost::test;
namespace fs = std::filesystem;

namespace {

/// A build in the background. A mark in its environment tells its processes from all others.
class RunningBuild {
public:
    explicit RunningBuild(const std::vector<std::string>& command) {
        std::string line = fmt::format("echo $$; exec env {}", mark_);
        for (const std::string& word : command) {
            line += " '" + word + "'";
        }
        output_ = ::popen((line + " 2>&1").c_str(), "re");  // NOLINT(bugprone-command-processor)
        pid_ = std::stoi(read_until("\n"));
    }
    RunningBuild(const RunningBuild&) = delete;
    RunningBuild& operator=(const RunningBuild&) = delete;
    ~RunningBuild() {
        if (output_ != nullptr) {
            end_with(SIGKILL);
        }
    }

    /// Throws, with the output, if the build ends first.
    std::string read_until(std::string_view ending) {
        std::string text;
        while (!text.ends_with(ending)) {
            const int byte = std::fgetc(output_);
            if (byte == EOF) {
                throw std::runtime_error("The build ended early: " + text);
            }
            text += static_cast<char>(byte);
        }
        return text;
    }

    void signal(int number) const { ::kill(pid_, number); }

    int end_with(int number) {
        signal(number);
        return ::pclose(std::exchange(output_, nullptr));
    }

    int count_processes() const {
        int count = 0;
        for (const auto& entry : fs::directory_iterator("/proc")) {
            std::ifstream environment(entry.path() / "environ");
            for (std::string variable; std::getline(environment, variable, '\0');) {
                count += variable == mark_ ? 1 : 0;
            }
        }
        return count;
    }

    bool all_processes_end() const {
        // The last process deletes a whole system, which is slow on a busy disk.
        const Budget budget(10min);
        while (count_processes() > 0 && budget.pause(100ms)) {
        }
        return count_processes() == 0;
    }

private:
    std::string mark_ = "BUILD_MARK=" + random_text(12);
    std::FILE* output_ = nullptr;
    pid_t pid_ = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(image_build, ImageFolder)

// One build serves both checks, since installing the system takes a minute.
BOOST_AUTO_TEST_CASE(a_recipe_is_applied_and_a_killed_build_leaves_nothing) {
    write("project/notes.txt", "from the recipe\n");
    write("report.sh",
          "#!/bin/sh\r\n"
          "hello\r\n"
          "cat /home/user/project/notes.txt\r\n"
          "stat -c '%n %U %a' /home/user/project/notes.txt /etc/motd /etc\r\n"
          "echo reported; sleep 3600\r\n");
    const fs::path recipe = write("mine.yaml",
                                  "packages: [hello]\n"
                                  "files:\n"
                                  "  /home/user/project: project\n"
                                  "  /etc/motd: project/notes.txt\n"
                                  "scripts: [report.sh]\n");
    RunningBuild build(image_command({"build", recipe}));
    const std::string output = build.read_until("reported\n");
    BOOST_TEST(mentions(output, "[1/4] Installing Debian 12 for the image mine\n"));
    BOOST_TEST(mentions(output,
                        "Hello, world!\nfrom the recipe\n"
                        "/home/user/project/notes.txt user 644\n/etc/motd root 644\n/etc root 755\n"));
    BOOST_TEST(catalog.list().empty());
    BOOST_TEST(build.count_processes() > 3);

    build.end_with(SIGKILL);
    BOOST_TEST(build.all_processes_end());
    BOOST_TEST(fs::is_empty(catalog.folder()));
    BOOST_TEST(!mentions(read_file("/proc/mounts"), folder.filename().string().substr(0, 20)));
}

BOOST_AUTO_TEST_CASE(an_interrupted_rebuild_keeps_the_old_image) {
    catalog.publish(images::default_image, blank_disk("old.qcow2"), "an older recipe");
    RunningBuild build(image_command({"build", "--if-changed"}));
    build.read_until("running apt-get update");
    build.signal(SIGINT);
    build.read_until("Interrupted. No image was changed.\n");
    BOOST_TEST(build.all_processes_end());
    BOOST_TEST(WEXITSTATUS(build.end_with(0)) == 1);

    BOOST_TEST(catalog.list().at(0).recipe_hash == "an older recipe");
    BOOST_TEST(std::distance(fs::directory_iterator(catalog.folder()), {}) == 1);
}

BOOST_AUTO_TEST_CASE(an_unknown_package_is_named_and_leftovers_of_a_crash_go) {
    write("images/.workshop-crashed/bench/disk.raw", "half");
    const auto result =
        run_process(image_command({"build", write("typo.yaml", "packages: [no-such-thing]")}));
    BOOST_TEST(result.status == 1);
    BOOST_TEST(mentions(result.err, "Unable to locate package no-such-thing"));
    BOOST_TEST(fs::is_empty(catalog.folder()));
}

BOOST_AUTO_TEST_CASE(a_recipe_replaces_neither_an_import_nor_the_default_image) {
    catalog.publish("imported", blank_disk("old.qcow2"), "");
    const fs::path recipe = write("imported.yaml", "packages: [hello]");
    BOOST_TEST(mentions(run_process(image_command({"build", recipe})).err, "There already is an image"));
    BOOST_TEST(mentions(run_process(image_command({"build", recipe, "--name", "debian-12-desktop"})).err,
                        "the default image's name"));
}

BOOST_AUTO_TEST_SUITE_END()
