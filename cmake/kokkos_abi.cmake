# Describes what of Kokkos::kokkos a compiled Serrate depends on, as in "Kokkos 5.2 (CUDA, OPENMP)". Kokkos keeps its
# binary interface only within a minor version. The result is empty if Kokkos's configuration cannot be found.
#
# It reads Kokkos's header, as the package's variables are out of scope where a parent found or built Kokkos.
function(serrate_describe_kokkos result)
  # Serrate is compiled for the two default execution spaces, so a Serial beside them changes nothing.
  set(back_ends CUDA HIP HPX NEXTSILICON OPENACC OPENMP OPENMPTARGET SYCL THREADS)
  # These change the layout of Views and their allocations, or how device code is linked.
  set(options DEBUG IMPL_VIEW_LEGACY CUDA_RELOCATABLE_DEVICE_CODE HIP_RELOCATABLE_DEVICE_CODE
              SYCL_RELOCATABLE_DEVICE_CODE)

  set(${result} "" PARENT_SCOPE)
  if(NOT TARGET Kokkos::kokkoscore)
    return()
  endif()
  get_target_property(folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  set(defines "")
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/KokkosCore_config.h")
      file(STRINGS "${folder}/KokkosCore_config.h" defines REGEX "^#define KOKKOS_")
      break()
    endif()
  endforeach()
  if(NOT defines MATCHES "#define KOKKOS_VERSION ([0-9]+)")
    return()
  endif()
  math(EXPR major "${CMAKE_MATCH_1} / 10000")
  math(EXPR minor "${CMAKE_MATCH_1} / 100 % 100")

  set(enabled "")
  foreach(name IN LISTS back_ends options)
    if(defines MATCHES "#define KOKKOS_ENABLE_${name}( |;|$)")
      list(APPEND enabled ${name})
    endif()
  endforeach()
  list(JOIN enabled ", " enabled)
  if(enabled STREQUAL "")
    set(enabled SERIAL)
  endif()
  set(${result} "Kokkos ${major}.${minor} (${enabled})" PARENT_SCOPE)
endfunction()
