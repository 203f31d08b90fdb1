# nvcc cannot compile Highway. Beside a host compiler, Kokkos sends only the targets that link it through nvcc. Where
# nvcc_wrapper is the compiler itself, this tells it to leave the same targets to the host's.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__NVCC__ cstddef SERRATE_COMPILER_IS_NVCC)
if(SERRATE_COMPILER_IS_NVCC)
  add_compile_options($<$<NOT:$<IN_LIST:KOKKOS_DEPENDENCE,$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>>:--host-only>)
endif()
