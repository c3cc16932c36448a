find_package(CLI11 REQUIRED)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

add_library(http_client STATIC http/http_client.cpp)
target_link_libraries(http_client PUBLIC common PRIVATE PkgConfig::CURL)

# Beast is slow to compile, so this stays out of the other libraries' unity builds.
add_library(web_socket_client STATIC http/raw_connection.cpp http/web_socket.cpp)
target_link_libraries(web_socket_client PUBLIC http_client PRIVATE PkgConfig::CURL)

file(GLOB sources CONFIGURE_DEPENDS client/*.cpp client/streams/*.cpp)
add_library(cli_client STATIC ${sources})
target_link_libraries(cli_client PUBLIC web_socket_client CLI11::CLI11 PRIVATE guest_core)
target_compile_definitions(cli_client PRIVATE SCREENHOST_VERSION="${PROJECT_VERSION}")

# Only screenhost-full copies folders, because libarchive loads libxml2 and ICU.
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
file(GLOB sources CONFIGURE_DEPENDS client/archive/*.cpp)
add_library(cli_archive STATIC ${sources})
target_link_libraries(cli_archive PUBLIC common PkgConfig::LIBARCHIVE PRIVATE cli_client)

file(GLOB sources CONFIGURE_DEPENDS *.cpp doctor/*.cpp)
add_executable(screenhost-full ${sources})
screenhost_embed(screenhost-full kernel_limit_files ${PROJECT_SOURCE_DIR}/packaging ${PROJECT_SOURCE_DIR}/packaging/sysctl.conf)
target_link_libraries(screenhost-full PRIVATE cli_archive cli_client api backup image_vms PkgConfig::SYSTEMD)

add_executable(screenhost front/main.cpp)
target_link_libraries(screenhost PRIVATE cli_client)
# So that it loads only the libraries that it uses.
target_link_options(screenhost PRIVATE LINKER:--as-needed)
add_dependencies(screenhost screenhost-full)
