#pragma once

// Tests a Kokkos kernel against a plain loop on drawn arguments, and shrinks a failure. It needs Serrate::check.

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <Kokkos_Core.hpp>

#include <serrate/check/arguments.hpp>

namespace serrate::check {
namespace detail {

template <class T>
concept Described = std::same_as<decltype(T::parameter), Parameter>;

// The arguments are lvalues here, so a function may take them by any reference.
template <class F, class... Arguments>
void call_with(const F& function, Arguments&&... arguments) {
  static_assert(std::is_invocable_v<const F&, Arguments&...>,
                "serrate::check: the kernel and the reference must take the described arguments, in their order. The "
                "reference gets Views in HostSpace.");
  static_assert(std::is_void_v<decltype(function(arguments...))>,
                "serrate::check: nothing would compare a returned value. Assign it to a check::result in a lambda.");
  function(arguments...);
  Kokkos::fence("serrate::check");
}

template <class... Descriptions>
struct Calls {
  template <class Kernel, class Reference, std::size_t... kPlaces>
  static Subject of(const Kernel& kernel, const Reference& reference, std::index_sequence<kPlaces...> /*places*/) {
    using Regions = std::vector<Region>;
    return {.kernel = [&](const Regions& at) { call_with(kernel, Descriptions::for_kernel(at[kPlaces])...); },
            .reference = [&](const Regions& at) { call_with(reference, Descriptions::for_reference(at[kPlaces])...); },
            .parameters = {}};
  }
};

}  // namespace detail

/// Calls both functions with the same drawn arguments, the reference's on the host. It passes if their outputs agree
/// in every case, no other byte changes, and a wrong output could have been told from a right one.
template <class Kernel, class Reference, detail::Described... Descriptions>
Result agrees(const Settings& settings, const Kernel& kernel, const Reference& reference,
              const Descriptions&... arguments) {
  if (!Kokkos::is_initialized()) return {.report = "This test cannot run: Kokkos is not initialised.\n"};
  detail::Subject subject =
      detail::Calls<Descriptions...>::of(kernel, reference, std::index_sequence_for<Descriptions...>());
  subject.parameters = {arguments.parameter...};
  return detail::search_for_disagreement(subject, settings);
}

template <class Kernel, class Reference, detail::Described... Descriptions>
  requires(!std::same_as<Kernel, Settings>)
Result agrees(const Kernel& kernel, const Reference& reference, const Descriptions&... arguments) {
  return check::agrees(Settings{}, kernel, reference, arguments...);
}

}  // namespace serrate::check
