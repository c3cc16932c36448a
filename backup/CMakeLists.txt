screenhost_library(backup)
target_link_libraries(backup PUBLIC common PRIVATE hypervisor store)
