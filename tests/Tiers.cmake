# Declares every test to CTest. Each test has one label, which is its tier:
#   quick   scripts/test --quick, and first in the other two. No VM
#   main    scripts/test
#   slow    scripts/test --all
# The target TIER_programs builds what a tier needs. CTest starts the tests with the highest COST first.

add_custom_target(quick_programs DEPENDS screenhost unit_tests rules_tests protocol_tests)
add_custom_target(main_programs DEPENDS vm_tests)
if(TARGET deb)
  add_dependencies(main_programs deb)
endif()
add_custom_target(slow_programs DEPENDS fault_tests fleet_tests host_tests image_tests windows_tests)

set(python /usr/bin/python3 -B)
set(unittest ${CMAKE_COMMAND} -E env PYTHONPATH=clients/python ${python} -m unittest --verbose)
set(run_node ${CMAKE_CURRENT_SOURCE_DIR}/support/run-node)

# tier_test(TIER NAME SECONDS COMMAND...): SECONDS is about how long the test takes under emulation.
function(tier_test tier name seconds)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  math(EXPR limit "600 + 5 * ${seconds}")
  # Python and Node count a skipped test as no failure.
  set_tests_properties(${name} PROPERTIES LABELS ${tier} COST ${seconds} TIMEOUT ${limit}
                                          FAIL_REGULAR_EXPRESSION "OK \\(skipped=;Ran 0 tests; (skipped|todo) [1-9]")
endfunction()

file(CONFIGURE OUTPUT cases.cmake @ONLY CONTENT [[
include(@CMAKE_CURRENT_SOURCE_DIR@/add_cases.cmake)
add_cases(@PROJECT_BINARY_DIR@/unit_tests quick 300)
add_cases(@PROJECT_BINARY_DIR@/rules_tests quick 300)
add_cases(@PROJECT_BINARY_DIR@/vm_tests main 1200)
]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/cases.cmake)

# The cases for one system share a running helper, so CTest runs them as one test.
tier_test(quick protocol/linux 10 protocol_tests --color_output=no --run_test=*/*_on_linux)
tier_test(quick protocol/wine 40 protocol_tests --color_output=no --run_test=!*/*_on_linux)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} clients/python/test_*.py)
tier_test(quick clients/python-mock 5 ${unittest} ${files})
tier_test(quick clients/typescript-mock 5 ${run_node} tests/clients/main.ts mock)

tier_test(quick docs/pages 1 ${unittest} tests/docs/test_pages.py)
tier_test(main docs/guides 35 ${unittest} tests/docs/test_guides.py)

file(GLOB files CONFIGURE_DEPENDS dashboard/*.test.ts)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  tier_test(quick dashboard/${name} 1 ${run_node} ${file})
endforeach()

foreach(group packages mcp reach)
  tier_test(main clients/${group} 40 ${run_node} tests/clients/main.ts ${group})
endforeach()

foreach(group pages saving control keyboard reach)
  tier_test(main browser/${group} 60 ${run_node} tests/browser/main.ts ${group})
endforeach()

# Browsers differ most in their keyboard and clipboard events.
tier_test(main firefox/keyboard 60 ${run_node} tests/browser/main.ts keyboard)
tier_test(slow firefox/control 60 ${run_node} tests/browser/main.ts control)
set_property(TEST firefox/keyboard firefox/control PROPERTY ENVIRONMENT SCREENHOST_TEST_BROWSER=firefox)

tier_test(main install/package 20 ${unittest} tests/install/test_package.py)
tier_test(main install/proxy 15 ${unittest} tests/install/test_proxy.py)

# Each suite below is one test, because its cases share a host or an image that is slow to make.
tier_test(slow windows 900 windows_tests)
tier_test(slow fault 600 fault_tests)
tier_test(slow image 500 image_tests)
tier_test(slow image/gnome 850 ${unittest} tests/images/test_gnome.py)
tier_test(slow fleet 400 fleet_tests)
tier_test(slow host 200 host_tests)
tier_test(slow install/fleet 100 ${unittest} tests/install/test_fleet.py)
tier_test(slow upgrade 800 ${unittest} tests/upgrade/test_released_state.py)
