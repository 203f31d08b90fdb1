#include "core/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elementwise/host_unary.cpp"
#include <hwy/foreach_target.h>

#include "elementwise/host_kernel-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "elementwise/unary.inc"

RunKernel unary_kernel(MapOp op, DType dtype) { return with_unary(op, dtype, MakeRunKernel()); }

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
serrate::detail::RunKernel serrate::detail::unary_kernel(MapOp op, DType dtype) {
  return SERRATE_DISPATCH(unary_kernel)(op, dtype);
}
#endif
