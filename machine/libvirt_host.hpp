#pragma once

#include <filesystem>

#include "hypervisor/policy.hpp"
#include "machine/machine.hpp"

namespace screenhost::machine {

/// Screens as libvirt domains on this host.
class LibvirtHost final : public Host {
public:
    struct Options {
        std::filesystem::path state;
        std::filesystem::path images;
        /// 8 characters of [0-9a-z] that tell this server's VMs from those of others.
        std::string instance;
        hypervisor::Policy policy;
    };

    explicit LibvirtHost(const Options& options);
    /// Leaves the VMs running.
    ~LibvirtHost() override;

    void listen(Listener listener) override;
    std::vector<std::string> image_names() override;
    Shape shape_for(const std::string& image) override;
    void check_image(const std::string& image, const Resources& resources) override;
    std::string check_allowed(const std::string& entry) override;
    HostStatus status() override;
    void require_accelerator() override;
    void admit(const Resources& wanted, const std::vector<Resources>& admitted) override;
    void save_image(const std::string& save, const std::string& image, const Resources& resources) override;
    void copy_save(const std::string& from, const std::string& save) override;
    void save_screen(const std::string& id, const std::string& save, const Shape& shape,
                     const Budget& budget) override;
    void copy_saved_disk(const std::string& from, const std::string& save) override;
    void save_disk(const std::string& id, const std::string& save, const Budget& budget) override;
    std::optional<SaveFacts> find_save(const std::string& save) override;
    void remove_save(const std::string& save) override;
    std::optional<std::string> boot_save(const std::string& image, const Shape& shape) override;
    void tidy() override;
    void create_disk(const std::string& id, const std::string& save, const Shape& shape) override;
    void remove_disk(const std::string& id) override;
    std::vector<std::string> disks() override;
    void pause(const std::string& id, const Shape& shape, const Budget& budget) override;
    bool has_memory(const std::string& id) override;
    void drop_memory(const std::string& id) override;
    std::optional<Start> power_on(const std::string& id, const Shape& shape, Reuse reuse,
                                  const Budget& budget) override;
    void resume(const std::string& id, const Shape& shape, const Budget& budget) override;
    void boot_temporary(const std::string& id, const Shape& shape) override;
    void let_run(const std::string& id, const Budget& budget) override;
    std::int64_t disk_traffic(const std::string& id) override;
    void power_off(const std::string& id) override;
    void power_off_briefly(const std::string& id) override;
    std::vector<std::string> powered() override;
    std::shared_ptr<Machine> connect(const std::string& id, Platform platform) override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace screenhost::machine
