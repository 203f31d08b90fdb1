# Compiles a target's sources as one unit, as most of each one's time would go into the same headers and templates.
# Call it once the target has its options. A second target, which nothing builds, gives editors each file's flags.
function(serrate_compile_as_one_unit target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_library(${target}_by_file OBJECT EXCLUDE_FROM_ALL)
  foreach(property SOURCES LINK_LIBRARIES INCLUDE_DIRECTORIES COMPILE_OPTIONS COMPILE_DEFINITIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target}_by_file PROPERTY ${property} ${value})
  endforeach()
endfunction()
