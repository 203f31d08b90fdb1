// Must not compile. check.cmake expects the message above each line among the compiler's errors.

#include <serrate/serrate.hpp>

template <class Data>
using View = Kokkos::View<Data>;

void misuse(const Kokkos::DefaultExecutionSpace& exec, const serrate::Offsets& lists) {
  // serrate: the output View must not be const
  serrate::floor(exec, View<float*>(), View<const float*>());
  // serrate: the Views must have the same element type
  serrate::floor(exec, View<float*>(), View<double*>());
  // serrate: this op needs half, bfloat16, float or double elements
  serrate::sqrt(exec, View<int*>(), View<int*>());
  // serrate: this op needs floating, int32 or int64 elements
  serrate::jagged_add(exec, View<short*>(), lists, View<short**>(), View<short*>());
  // serrate: the element type must be bool, an integer, half, bfloat16, float or double
  serrate::cast(exec, View<Kokkos::complex<float>*>(), View<float*>());
  // serrate: the element type must be trivially copyable
  serrate::take(exec, View<std::string*>(), View<int*>(), View<std::string*>());
  // serrate: a mask must hold bool or uint8
  serrate::masked_fill(exec, View<float*>(), View<int*>(), 0);
  // serrate: an integer or bool View takes only an integer scalar
  serrate::masked_fill(exec, View<int*>(), View<bool*>(), 1.0);
  // serrate: indices must be integers
  serrate::take(exec, View<float*>(), View<float*>(), View<float*>());
  // serrate: offsets must be 32- or 64-bit integers
  serrate::Offsets(exec, View<float*>());
  // serrate: offsets must have rank 1
  serrate::Offsets::trusted(View<int**>(), {});
  // serrate: lengths must be integers
  serrate::Offsets::from_lengths(exec, View<double*>());
  // serrate: a sum of integers or bools must be int64
  serrate::sum(exec, View<int*>(), View<int>());
  // serrate: a sum needs floating, int32, int64 or bool elements
  serrate::jagged_sum(exec, View<short*>(), lists, View<std::int64_t*>());
  // serrate: positions must be int64
  serrate::argmax(exec, View<float*>(), View<float>());
  // serrate: lists are chosen by integer indices, or by a bool or uint8 mask
  serrate::jagged_select(exec, lists, View<float*>());
  // serrate: the first argument must be an execution space instance
  serrate::ceil(Kokkos::HostSpace(), View<float*>(), View<float*>());
  // serrate: this argument must be a Kokkos::View, such as a DualView's view_device
  serrate::ceil(exec, std::vector<float>(), View<float*>());
  // serrate: combinations have 2, 3 or 4 elements
  serrate::combinations<5>(lists);
  // serrate: out must hold the reducer's value_type
  serrate::jagged_reduce<Kokkos::Sum<double>>(exec, lists, 0, View<float*>());
  // serrate: unless out is a View, name a reducer
  serrate::jagged_reduce(exec, lists, 0, 0);
  // With a device, serrate: the execution space cannot reach this View's memory
  serrate::trunc(exec, Kokkos::View<float*, Kokkos::HostSpace>(), View<float*>());
}
