find_package(CLI11 REQUIRED)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

add_library(http_client STATIC http/http_client.cpp)
target_link_libraries(http_client PUBLIC common PRIVATE PkgConfig::CURL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(screenhost ${sources})
target_link_libraries(screenhost PRIVATE api backup machine images hypervisor http_client CLI11::CLI11 PkgConfig::SYSTEMD)
