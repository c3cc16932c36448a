find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS unit_test_framework)

# Tests wait on servers and guests, not on their own code, and build much faster unoptimised.
add_compile_options(-O0)
add_compile_definitions(BOOST_TEST_DYN_LINK SCREENHOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                        SCREENHOST_BUILD_DIR="${PROJECT_BINARY_DIR}")

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC Boost::unit_test_framework)

pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET libpng libturbojpeg libwebp)
add_library(test_pixels STATIC support/pixels.cpp)
target_link_libraries(test_pixels PRIVATE PkgConfig::DECODERS)
# Unlike the tests, this walks millions of pixels.
target_compile_options(test_pixels PRIVATE -O2)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER sources EXCLUDE REGEX pixels.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC http_client test_pixels)
add_dependencies(test_support screenhost)

# The rules and the API, with a fake in place of the VM.
file(GLOB sources CONFIGURE_DEPENDS rules/*.cpp)
add_executable(rules_tests ${sources})
target_link_libraries(rules_tests PRIVATE api backup guest_desktop hypervisor test_support test_pixels test_main)

file(GLOB sources CONFIGURE_DEPENDS vm/*.cpp)
add_executable(vm_tests ${sources})
target_link_libraries(vm_tests PRIVATE qmp test_support test_pixels test_main)

file(GLOB sources CONFIGURE_DEPENDS faults/*.cpp)
add_executable(fault_tests ${sources})
target_link_libraries(fault_tests PRIVATE test_support test_main)
add_library(kill_point MODULE faults/preload/kill_point.cpp)
add_dependencies(fault_tests kill_point)
# It is also loaded into the programs that the server runs, which have no sanitizer's library.
target_compile_options(kill_point PRIVATE -fno-sanitize=all)
target_link_options(kill_point PRIVATE -fno-sanitize=all)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE cli_archive image_vms machine images hypervisor test_pixels test_main)
add_subdirectory(fleet)
add_subdirectory(fuzz)
add_subdirectory(host)
add_subdirectory(images)
add_subdirectory(protocol)
add_subdirectory(windows)

include(Tiers.cmake)
