find_package(Boost 1.81 REQUIRED COMPONENTS url)
pkg_check_modules(PISTACHE REQUIRED IMPORTED_TARGET libpistache)

set(spec ${CMAKE_CURRENT_BINARY_DIR}/openapi.json)
add_custom_command(
  OUTPUT ${spec}
  COMMAND /usr/bin/python3 -c "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)"
          < ${CMAKE_CURRENT_SOURCE_DIR}/openapi.yaml > ${spec}
  DEPENDS openapi.yaml
  VERBATIM)

screenhost_library(api)
screenhost_embed(api openapi_files ${CMAKE_CURRENT_BINARY_DIR} ${spec})
target_link_libraries(api PUBLIC screens PRIVATE dashboard PkgConfig::PISTACHE Boost::url)
