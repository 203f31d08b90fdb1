#include "engine/core/simd.hpp"

#include "ops/elementwise/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/elementwise/host_arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/run_kernel-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "ops/elementwise/binary.inc"

RunKernel arithmetic_kernel(MapOp op, DType dtype) {
  if (op != MapOp::add3) return with_arithmetic(op, dtype, MakeRunKernel());
  return with_Arithmetic(dtype, []<class T>(T) { return MakeRunKernel()(Signature<Add, T, T, T, T>()); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
serrate::detail::RunKernel serrate::detail::arithmetic_kernel(MapOp op, DType dtype) {
  return SERRATE_DISPATCH(arithmetic_kernel)(op, dtype);
}
#endif
