# These tests kill VMs, restart libvirt and send packets, so the program moves into namespaces of its own.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_executable(host_tests ${host_sources})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(host_tests PRIVATE Boost::unit_test_framework machine test_support)
