# Lets find_package see what ci/setup unpacked. It comes after any prefix that the user gives.
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../ci/setup --print-prefix
                OUTPUT_VARIABLE serrate_setup_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
list(PREPEND CMAKE_SYSTEM_PREFIX_PATH ${serrate_setup_prefix})
