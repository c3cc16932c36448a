# These tests kill VMs, restart libvirt and send packets, so the program moves into namespaces of its own.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_executable(host_tests ${host_sources})
target_link_libraries(host_tests PRIVATE Boost::unit_test_framework hypervisor qmp)
