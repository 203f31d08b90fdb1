#pragma once

// Values are [N, ...] and a dense operand is [B, L1..LJ, ...], for J levels of lists. The dense View gives the
// lengths. A longer list throws, unless the options say which end to keep, and a dense operand then counts as 0 for the
// rest. Rows outside the lists are neither read nor written. None of these ops allocates a View. They block only to
// find a list that may be too long.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/moved.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// Pads each list with `pad`. The options put the padding on the left, or cut a list that is too long.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Dense, class Scalar = int>
void jagged_to_dense(const Exec& exec, const Values& values, const Nesting& lists, const Dense& dense, Scalar pad = 0,
                     PadOptions options = {}) {
  const detail::Region region("jagged_to_dense");
  const auto run = [&](const detail::Tensor& from, const detail::Tensor& padding, const detail::Tensor& to) {
    detail::jagged_to_dense(detail::erase_exec(exec), from, lists, to, padding.scalar, options);
  };
  detail::move_with_fills<Dense>(run, detail::moved_input<Exec, Dense>(values),
                                 detail::moved_operand<Exec, Dense>("jagged_to_dense", pad),
                                 detail::moved_output<Exec>(dense));
}

/// Drops the padding. The options say how the dense View was made.
template <detail::Instance Exec, detail::AnyView Dense, detail::AnyView Values>
void dense_to_jagged(const Exec& exec, const Dense& dense, const Nesting& lists, const Values& values,
                     PadOptions options = {}) {
  const detail::Region region("dense_to_jagged");
  detail::dense_to_jagged(detail::erase_exec(exec), detail::moved_input<Exec, Values>(dense), lists,
                          detail::moved_output<Exec>(values), options);
}

/// Jagged out = values + dense. `out` may be `values`.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Dense, detail::AnyView Out>
void jagged_add(const Exec& exec, const Values& values, const Nesting& lists, const Dense& dense, const Out& out,
                PadOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Dense, Out>();
  const detail::Region region("jagged_add");
  detail::jagged_add(detail::erase_exec(exec), detail::input<Exec>(values), lists, detail::input<Exec>(dense),
                     detail::output<Exec>(out), options);
}

/// Jagged out = (values + dense0) + dense1. 16-bit types are added in float and rounded once.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Dense0, detail::AnyView Dense1,
          detail::AnyView Out>
void jagged_add(const Exec& exec, const Values& values, const Nesting& lists, const Dense0& dense0,
                const Dense1& dense1, const Out& out, PadOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Dense0, Dense1, Out>();
  const detail::Region region("jagged_add");
  detail::jagged_add(detail::erase_exec(exec), detail::input<Exec>(values), lists, detail::input<Exec>(dense0),
                     detail::input<Exec>(dense1), detail::output<Exec>(out), options);
}

/// Jagged out = values * dense. `out` may be `values`.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Dense, detail::AnyView Out>
void jagged_mul(const Exec& exec, const Values& values, const Nesting& lists, const Dense& dense, const Out& out,
                PadOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Dense, Out>();
  const detail::Region region("jagged_mul");
  detail::jagged_mul(detail::erase_exec(exec), detail::input<Exec>(values), lists, detail::input<Exec>(dense),
                     detail::output<Exec>(out), options);
}

/// Dense out = values padded with 0 + dense. `out` may be `dense`.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Dense, detail::AnyView Out>
void jagged_add_to_dense(const Exec& exec, const Values& values, const Nesting& lists, const Dense& dense,
                         const Out& out, PadOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Dense, Out>();
  const detail::Region region("jagged_add_to_dense");
  detail::jagged_add_to_dense(detail::erase_exec(exec), detail::input<Exec>(values), lists, detail::input<Exec>(dense),
                              detail::output<Exec>(out), options);
}

}  // namespace serrate
