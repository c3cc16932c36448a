#include <map>
#include <regex>

#include <boost/algorithm/string.hpp>
#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "common/system/fd.hpp"
#include "common/system/process.hpp"
#include "common/text.hpp"
#include "hypervisor/domain/domain_xml.hpp"
#include "tests/host/test_host.hpp"

namespace screenhost::host_tests {
namespace {

/// The file rules that libvirt would confine a running VM with. Reading them needs no AppArmor in the kernel.
class Profile {
public:
    explicit Profile(const std::string& domain) {
        const ProcessResult helper =
            run_process({"/usr/lib/libvirt/virt-aa-helper", "-d", "-r", "-u",
                         "libvirt-" + hypervisor::domain_uuid(domain)},
                        run_checked({"virsh", "-c", "qemu:///system", "dumpxml", domain}));
        BOOST_REQUIRE_MESSAGE(helper.status == 0, helper.err);
        const std::string own_rules = helper.out + helper.err;
        const std::string stock_rules =
            run_checked({"apparmor_parser", "--preprocess", "/etc/apparmor.d/libvirt/TEMPLATE.qemu"});
        const std::regex variable(R"(^(@\{\w+\})\s*=\s*(.*\S))");
        const std::regex rule(R"re(^\s*(?:audit )?(deny )?"?([/@][^"\s]*)"?\s+([a-zA-Z]+),)re");
        for (const std::string& line : split(stock_rules + own_rules, '\n')) {
            if (std::smatch match; std::regex_search(line, match, variable)) {
                variables_[match[1]] =
                    "{" + std::regex_replace(match.str(2), std::regex(R"(/?\s+|/$)"), ",") + "}";
            } else if (std::regex_search(line, match, rule)) {
                rules_.push_back({match[1].matched, to_regex(match[2]), match[3]});
            }
        }
    }

    bool allows(const std::string& path, char access) const {
        bool allowed = false;
        for (const Rule& rule : rules_) {
            if (rule.accesses.find(access) != std::string::npos && std::regex_match(path, rule.paths)) {
                if (rule.deny) {
                    return false;
                }
                allowed = true;
            }
        }
        return allowed;
    }

private:
    struct Rule {
        bool deny;
        std::regex paths;
        std::string accesses;
    };

    std::regex to_regex(std::string glob) const {
        // Variables hold variables, but no deeper than this.
        for (int depth = 0; depth < 3; ++depth) {
            for (const auto& [name, values] : variables_) {
                boost::replace_all(glob, name, boost::replace_all_copy(values, ",}", "}"));
            }
        }
        const std::map<char, std::string> meanings{{'{', "(?:"}, {'}', ")"},    {',', "|"},   {'*', "[^/]*"},
                                                   {'\1', ".*"}, {'?', "[^/]"}, {'.', "\\."}, {'+', "\\+"}};
        std::string pattern;
        for (const char c : boost::replace_all_copy(glob, "**", "\1")) {
            pattern += meanings.contains(c) ? meanings.at(c) : std::string(1, c);
        }
        return std::regex(pattern);
    }

    std::map<std::string, std::string> variables_;
    std::vector<Rule> rules_;
};

/// Each path that a process has open or mapped, with AppArmor's letters for how.
std::map<std::string, std::string> files_in_use(int pid) {
    using std::filesystem::perms;
    const std::filesystem::path process = "/proc/" + std::to_string(pid);
    std::map<std::string, std::string> files;
    for (const auto& descriptor : std::filesystem::directory_iterator(process / "fd")) {
        const perms mode = descriptor.symlink_status().permissions();
        std::string& accesses = files[read_symlink(descriptor)];
        accesses += (mode & perms::owner_read) != perms::none ? "r" : "";
        accesses += (mode & perms::owner_write) != perms::none ? "w" : "";
    }
    for (const std::string& line : split(read_file(process / "maps"), '\n')) {
        if (const std::size_t path = line.find('/'); path != std::string::npos) {
            files[line.substr(path)] += line.find(" r-xp ") != std::string::npos ? "m" : "r";
        }
    }
    // AppArmor does not judge pipes and the like, nor memory that only looks like a file.
    std::erase_if(files, [](const auto& file) {
        return !file.first.starts_with('/') || file.first.starts_with("/memfd:");
    });
    return files;
}

std::vector<std::string> files_of(const TestHost& host, const std::string& id) {
    const hypervisor::Sockets sockets = host.instance.sockets(id);
    return {host.disks.screens.files(id).overlay, sockets.qmp, sockets.agent, sockets.helper,
            sockets.desktop};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(apparmor)

BOOST_AUTO_TEST_CASE(the_rules_of_a_vm_cover_every_file_it_uses_and_no_other_screens) {
    TestHost host;
    const std::filesystem::path image = blank_image();
    host.boot("booted", image);
    host.saved_memory->save("booted", "save", host.shape_of(), Budget(patience));
    host.start_from("save", "forked");
    host.start_from("save", "twin");

    for (const std::string id : {"booted", "forked"}) {
        const Profile profile(host.instance.name(id));
        const hypervisor::DiskFiles disk = host.disks.screens.files(id);
        auto files = files_in_use(host.qemu_pid(id));
        BOOST_TEST(files.contains(disk.overlay));
        for (const std::string layer : disk.layers) {
            BOOST_TEST(files.at(layer).find('w') == std::string::npos);
            BOOST_TEST(!profile.allows(layer, 'w'));
        }
        for (const std::string& path : files_of(host, id)) {
            files[path] += "rw";
        }
        for (const auto& [path, accesses] : files) {
            for (const char access : accesses) {
                BOOST_TEST(profile.allows(path, access), "no rule gives '" << access << "' on " << path);
            }
        }

        std::vector<std::string> others = files_of(host, "twin");
        for (const hypervisor::DiskFiles& other :
             {host.disks.saves.files("save"), host.disks.screens.files("twin")}) {
            const std::vector<std::filesystem::path> shared = other.shared();
            others.insert(others.end(), shared.begin(), shared.end());
        }
        others.push_back(fmt::format("/proc/{}/mem", host.qemu_pid("twin")));
        others.push_back(image);
        for (const std::string& path : others) {
            BOOST_TEST(!(profile.allows(path, 'r') || profile.allows(path, 'w')), "a rule covers " << path);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace screenhost::host_tests
