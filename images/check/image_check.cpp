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
struct TestVm {
    machine::Host& host;
    const std::string image;
    const Seconds boot_limit;
    const std::stop_token stop;
    const Shape shape = host.shape_for(image);
    std::shared_ptr<machine::Machine> machine;

    std::string boot() {
        host.admit(shape.resources, {});
        host.save_image(original_id, image, shape.resources);
        start(original_id);
        return fmt::format("{} on the {} profile, with {}", name_of(shape.platform.os),
                           name_of(shape.platform.profile), name_of(host.status().accelerator));
    }

    std::string fork() {
        const std::string first_name = hostname_of(*machine, stop);
        const std::string token = random_text(16);
        const Budget budget(boot_limit, stop);
        machine->clipboard().write(token, budget);
        host.save_screen(original_id, copy_id, shape, budget);
        machine.reset();
        host.power_off(original_id);
        if (const machine::Start started = start(copy_id); !started.from_memory) {
            throw Error(Code::Internal, "Its memory did not load. " + started.obstacle.value_or(""));
        }
        if (machine->clipboard().read(Budget(30s, stop)).text != token) {
            throw Error(Code::Internal, "The fork does not have the original's clipboard.");
        }
        if (hostname_of(*machine, stop) == first_name) {
            throw Error(Code::Internal, "The fork still has the original's hostname.");
        }
        return "runs on from memory, with its own name and address";
    }

    /// Creates a VM from the saved disk that is also named `id`, and waits for its desktop.
    machine::Start start(const std::string& id) {
        const Budget budget(boot_limit, stop);
        host.create_disk(id, id, shape);
        machine::Start started = host.power_on(id, shape, machine::Reuse::Unlikely, budget).value();
        machine = host.connect(id, shape.platform);
        host.let_run(id, budget);
        machine->await_desktop({}, budget);
        if (const std::optional<std::string> problem = machine->take_identity(started.from_memory, budget)) {
            throw Error(Code::Internal, *problem);
        }
        return started;
    }
};

}  // namespace

bool check_image(const Catalog& catalog, const std::string& name, Seconds boot_limit, std::ostream& out,
                 const std::stop_token& stop) {
    const std::filesystem::path folder = std::filesystem::canonical(catalog.get(name).disk.parent_path());
    const BuildFolder build_folder(catalog);
    // Allow one check per image: its checks share an instance id, so remove_vms() can end a killed one's VMs.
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

    TestVm vm{host, name, boot_limit, stop};
    const std::filesystem::path picture = catalog.folder() / (name + "-failed.png");
    std::filesystem::remove(picture);
    bool passed = true;
    const CheckRunner report = [&](const char* subject, const std::function<std::string()>& check) {
        constexpr std::string_view row = "{:<7} {:<11} {}\n";
        try {
            out << fmt::format(row, "ok", subject, check()) << std::flush;
        } catch (const Error& error) {
            if (stop.stop_requested()) {
                throw Error(Code::Internal, "Interrupted.");
            }
            out << fmt::format(row, "FAILED", subject, error.what()) << std::flush;
            if (std::exchange(passed, false) && vm.machine) {
                best_effort("save a screenshot of the failure", [&] {
                    replace_file(picture, display::encode_png(*vm.machine->capture(Budget(20s))));
                    out << fmt::format(row, "", "", "A screenshot is in " + picture.string());
                });
            }
        }
    };

    report("start", [&] { return vm.boot(); });
    if (passed) {
        check_guest(*vm.machine, vm.shape.platform.os, stop, report);
        report("fork", [&] { return vm.fork(); });
    }
    return passed;
}

}  // namespace screenhost::images
