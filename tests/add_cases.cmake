# CTest includes this when it starts, so that the cases are those of the programs as they are built then.

# add_cases(PROGRAM TIER SECONDS): a test for each case of a Boost.Test program, named as in unit/ppm/it_is_read.
# A case or suite with the decorator label("slow") goes into that tier instead.
function(add_cases program tier seconds)
  get_filename_component(prefix ${program} NAME)
  string(REGEX REPLACE "_tests$" "" prefix ${prefix})
  execute_process(COMMAND ${program} --list_content=DOT ERROR_VARIABLE graph RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    # The program is not built, or is broken. Either way its tier must fail.
    add_test(${prefix} ${program} --list_content)
    set_tests_properties(${prefix} PROPERTIES LABELS ${tier})
    return()
  endif()

  # Each suite and case has label="NAME|FILE(LINE)|labels: @slow", and braces enclose a suite's members. The first
  # two tokens open the whole program.
  string(REGEX MATCHALL "label=\"[^\"]*\"|\n[{}]" tokens "${graph}")
  set(suites "")
  set(tiers ${tier})
  list(SUBLIST tokens 2 -1 tokens)
  foreach(token IN LISTS tokens)
    if(token STREQUAL "\n{")
      list(APPEND suites ${name})
      list(APPEND tiers ${own_tier})
    elseif(DEFINED name)
      string(JOIN / path ${suites} ${name})
      add_test(${prefix}/${path} ${program} --run_test=${path} --color_output=no)
      set_tests_properties(${prefix}/${path} PROPERTIES LABELS ${own_tier} TIMEOUT ${seconds})
    endif()
    unset(name)
    if(token STREQUAL "\n}")
      list(POP_BACK suites)
      list(POP_BACK tiers)
    elseif(token MATCHES "^label=\"([^|\"]*)")
      set(name ${CMAKE_MATCH_1})
      list(GET tiers -1 own_tier)
      if(token MATCHES "@slow")
        set(own_tier slow)
      endif()
    endif()
  endforeach()
endfunction()
