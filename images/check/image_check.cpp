#include "images/check/image_check.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "common/chores.hpp"
#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "display/encode.hpp"
#include "images/build_folder.hpp"
#include "images/check/guest_checks.hpp"
#include "machine/libvirt_host.hpp"

namespace screenhost::images {
namespace {

const std::string original_id = "scr_original";
const std::string copy_id = "scr_copy";

/// Runs a VM of the image, and then a fork of that VM.
class TestVm {
public:
    TestVm(machine::Host& host, std::string image, Seconds boot_limit, std::stop_token stop)
        : host_(host),
          image_(std::move(image)),
          shape_(host.shape_for(image_)),
          boot_limit_(boot_limit),
          stop_(std::move(stop)) {}

    machine::Machine* machine() const { return machine_.get(); }
    GuestChecks checks() const { return {*machine_, shape_.platform.os, Budget(24h, stop_)}; }

    std::string boot() {
        host_.admit(shape_.resources, {});
        host_.save_image(original_id, image_, shape_.resources);
        start(original_id);
        return fmt::format("{} on the {} profile, with {}", name_of(shape_.platform.os),
                           name_of(shape_.platform.profile), name_of(host_.status().accelerator));
    }

    std::string fork() {
        const machine::CommandSpec hostname{.argv = {"hostname"}};
        const std::string first_name = checks().output_of(hostname);
        const std::string token = random_text(16);
        const Budget budget(boot_limit_, stop_);
        machine_->clipboard().write(token, budget);
        host_.save_screen(original_id, copy_id, shape_, budget);
        machine_.reset();
        host_.power_off(original_id);
        if (const machine::Start started = start(copy_id); !started.from_memory) {
            throw Error(Code::Internal, "Its memory did not load. " + started.obstacle.value_or(""));
        }
        if (machine_->clipboard().read(Budget(30s, stop_)).text != token) {
            throw Error(Code::Internal, "The fork does not have the original's clipboard.");
        }
        if (checks().output_of(hostname) == first_name) {
            throw Error(Code::Internal, "The fork still has the original's hostname.");
        }
        return "runs on from memory, with its own name and address";
    }

private:
    /// Starts a VM from the save that has the same name as the VM.
    machine::Start start(const std::string& id) {
        const Budget budget(boot_limit_, stop_);
        host_.create_disk(id, id, shape_);
        machine::Start started = host_.power_on(id, shape_, machine::Reuse::Unlikely, budget).value();
        machine_ = host_.connect(id, shape_.platform);
        host_.let_run(id, budget);
        machine_->await_desktop({}, budget);
        if (const std::optional<std::string> problem = machine_->take_identity(started.from_memory, budget)) {
            throw Error(Code::Internal, *problem);
        }
        return started;
    }

    machine::Host& host_;
    const std::string image_;
    const Shape shape_;
    const Seconds boot_limit_;
    const std::stop_token stop_;
    std::shared_ptr<machine::Machine> machine_;
};

class Report {
public:
    Report(std::ostream& out, const TestVm& vm, std::filesystem::path picture, std::stop_token stop)
        : out_(out), vm_(vm), picture_(std::move(picture)), stop_(std::move(stop)) {
        std::filesystem::remove(picture_);
    }

    bool passed() const { return passed_; }

    void add(const char* name, const std::function<std::string()>& check) {
        constexpr std::string_view row = "{:<7} {:<11} {}\n";
        try {
            out_ << fmt::format(row, "ok", name, check()) << std::flush;
        } catch (const Error& error) {
            if (stop_.stop_requested()) {
                throw Error(Code::Internal, "Interrupted.");
            }
            out_ << fmt::format(row, "FAILED", name, error.what()) << std::flush;
            if (std::exchange(passed_, false) && vm_.machine() != nullptr) {
                best_effort("save a screenshot of the failure", [&] {
                    replace_file(picture_, display::encode_png(*vm_.machine()->capture(Budget(20s))));
                    out_ << fmt::format(row, "", "", "A screenshot is in " + picture_.string());
                });
            }
        }
    }

private:
    std::ostream& out_;
    const TestVm& vm_;
    const std::filesystem::path picture_;
    const std::stop_token stop_;
    bool passed_ = true;
};

}  // namespace

bool check_image(const Catalog& catalog, const std::string& name, Seconds boot_limit, std::ostream& out,
                 const std::stop_token& stop) {
    const std::filesystem::path folder = std::filesystem::canonical(catalog.get(name).disk.parent_path());
    const BuildFolder build_folder(catalog);
    // An image always gets the same instance id, so remove_vms() ends the VMs of a check that was killed.
    const Fd only_one = open_file(folder, O_RDONLY);
    if (::flock(only_one.get(), LOCK_EX | LOCK_NB) != 0) {
        throw Error(Code::OperationInProgress, "That image is being checked already.");
    }
    machine::LibvirtHost host(
        {build_folder.path(), catalog.folder(), sha256_hex(folder.string()).substr(0, 8), {}});
    const auto remove_vms = [&] {
        for (const std::string& id : {original_id, copy_id}) {
            host.power_off(id);
            host.remove_disk(id);
        }
    };
    remove_vms();
    const ScopeGuard afterwards(remove_vms);

    TestVm vm(host, name, boot_limit, stop);
    Report report(out, vm, catalog.folder() / (name + "-failed.png"), stop);
    report.add("start", [&] { return vm.boot(); });
    if (!report.passed()) {
        return false;
    }
    GuestChecks checks = vm.checks();
    for (const auto& entry : {std::pair("screenshot", &GuestChecks::screenshot),
                              {"command", &GuestChecks::command},
                              {"file", &GuestChecks::file},
                              {"clipboard", &GuestChecks::clipboard},
                              {"click", &GuestChecks::click},
                              {"tree", &GuestChecks::tree},
                              {"typing", &GuestChecks::typing}}) {
        report.add(entry.first, [&] { return (checks.*entry.second)(); });
    }
    report.add("fork", [&] { return vm.fork(); });
    return report.passed();
}

}  // namespace screenhost::images
