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
  // serrate: a sum of integers or bools must be int64 or uint64
  serrate::sum(exec, View<int*>(), View<int>());
  // serrate: a cumulative sum of integers must have their type
  serrate::jagged_cumsum(exec, View<std::size_t*>(), lists, View<int*>());
  // serrate: a cumulative sum of integers must have their type
  serrate::cumsum(exec, View<bool*>(), View<bool*>());
  // serrate: either both Views are complex, or neither
  serrate::cumsum(exec, View<Kokkos::complex<float>*>(), View<float*>());
  // serrate: of the reductions, only sum and mean take complex numbers
  serrate::max(exec, View<Kokkos::complex<float>*>(), View<Kokkos::complex<float>>());
  long double wide = 0;
  // serrate: doubles are reduced in double, so the variable must be a double
  serrate::sum(exec, View<double*>(), wide);
  // serrate: positions must be int64
  serrate::argmax(exec, View<float*>(), View<float>());
  // serrate: lists are chosen by integer indices, or by a bool mask
  serrate::jagged_select(exec, lists, View<float*>());
#ifndef __NVCC__  // after a failed constraint it instantiates nothing more
  // On the host, serrate: the first argument must be an execution space instance
  serrate::ceil(Kokkos::HostSpace(), View<float*>(), View<float*>());
  // On the host, serrate: this argument must be a Kokkos::View, such as a DualView's view_device
  serrate::ceil(exec, std::vector<float>(), View<float*>());
#endif
  // serrate: combinations have 2, 3 or 4 elements
  serrate::combinations<5>(lists);
  // serrate: out must hold the reducer's value_type
  serrate::jagged_reduce<Kokkos::Sum<double>>(exec, lists, 0, View<float*>());
  // serrate: unless out is a View or a total, name a reducer
  serrate::jagged_reduce(exec, lists, 0, KOKKOS_LAMBDA(std::int64_t, float){});
  // With a device, serrate: the execution space cannot reach this View's memory
  serrate::trunc(exec, Kokkos::View<float*, Kokkos::HostSpace>(), View<float*>());
}

// Each of these would give a wrong answer in silence.
void slips(const Kokkos::DefaultExecutionSpace& exec, const serrate::Offsets& lists, const View<float*>& x) {
  // serrate: after out come the options
  serrate::jagged_var(exec, x, lists, x, 1);
  // serrate: after out come the options
  serrate::jagged_max(exec, x, lists, x, -1.0);
  // serrate: after out come the options
  serrate::jagged_any(exec, View<bool*>(), lists, View<bool*>(), true);
  // serrate: uint8 could be indices or a mask
  serrate::jagged_select(exec, lists, View<std::uint8_t*>());
  // serrate: Ranges own nothing
  [[maybe_unused]] const serrate::Ranges ranges = serrate::jagged_head(exec, lists, 1).offsets().ranges();
  // The compiler warns: ignoring return value
  serrate::embedding_bag_backward(exec, x, View<int*>(), lists, x, View<int*>(), x);
  // The compiler warns: ignoring return value
  serrate::embedding_bag_backward(exec, x, View<int*>(), lists, x, x, View<int*>(), x);
}

using Index = std::int64_t;

void wrong_functors(const Kokkos::DefaultExecutionSpace& exec, const serrate::Offsets& lists, const View<float*>& x) {
  using Sum = Kokkos::Sum<float>;
  // serrate: f must take its partial result by reference
  serrate::jagged_reduce(exec, lists, KOKKOS_LAMBDA(Index, Index, Index row, float sum) { x(row) = sum += 1; }, x);
  // serrate: f must take its partial result by reference
  serrate::jagged_reduce(exec, serrate::combinations<2>(lists), KOKKOS_LAMBDA(Index, Index, Index, const float&){}, x);
  // serrate: f must take its partial result by reference
  serrate::jagged_scan<Sum>(exec, lists, KOKKOS_LAMBDA(Index, Index, Index, float, bool){});
  // serrate: f must take the three indices
  serrate::jagged_reduce(exec, lists, KOKKOS_LAMBDA(Index, Index, Index, double&){}, x);
  // serrate: f must take (list, position, row), or the list
  serrate::jagged_for_each(exec, lists, KOKKOS_LAMBDA(Index){});
  // serrate: f must take (list, position, row, value_type& partial, bool final)
  serrate::jagged_scan<Sum>(exec, lists, KOKKOS_LAMBDA(Index, Index, Index, float&){});
  // serrate: out must be a View, a total, or a functor
  serrate::jagged_reduce<Sum>(exec, lists, KOKKOS_LAMBDA(Index, Index, Index, float&){}, KOKKOS_LAMBDA(float){});
  // serrate: a filter takes a mask, or a test
  serrate::jagged_filter(exec, lists, KOKKOS_LAMBDA(Index row) { return x(row) > 0; });
}

void wrong_formulas(const Kokkos::DefaultExecutionSpace& exec, const serrate::Offsets& lists, const View<float*>& x) {
  using serrate::at;
  // On the host, serrate: a formula cannot branch
  serrate::transform(exec, SERRATE_LAMBDA(i) { return at(x, i) > 0 ? 1.0F : 0.0F; }, x);
  // On the host, serrate: a formula's values are not plain numbers
  serrate::transform(exec, SERRATE_LAMBDA(i) { return static_cast<float>(at(x, i)); }, x);
  // On the host, serrate: write a formula as SERRATE_LAMBDA
  serrate::transform(exec, KOKKOS_LAMBDA(Index i) { return x(i); }, x);
  // serrate: a formula takes (list, position, row)
  serrate::jagged_transform(exec, lists, SERRATE_LAMBDA(row) { return at(x, row); }, x);
  // serrate: a formula must return a number or a serrate::Vec
  serrate::transform(exec, SERRATE_LAMBDA(i){}, x);
  // serrate: an index must be an integer
  serrate::transform(exec, SERRATE_LAMBDA(i) { return at(x, at(x, i)); }, x);
  // serrate: at takes an index for each axis
  serrate::transform(exec, SERRATE_LAMBDA(i) { return at(x, i, i); }, x);
  // serrate: the formula is floating but its output is not
  serrate::transform(exec, SERRATE_LAMBDA(i) { return at(x, i); }, View<int*>());
  // serrate: for a Vec, out must have rank 2 or hold Vecs
  serrate::transform(exec, SERRATE_LAMBDA(i) { return serrate::Vec(i, i); }, x);
  // serrate: a row of out must have as many components as the Vec
  serrate::transform(exec, SERRATE_LAMBDA(i) { return serrate::Vec(i, i); }, View<float* [3]>());
  // serrate: for a bool, name Kokkos::LOr
  serrate::jagged_transform_reduce(exec, lists, SERRATE_LAMBDA(list, position, row) { return row > 0; }, View<bool*>());
  const float constant = 0;
  // serrate: a total must be a variable that is not const
  serrate::transform_reduce(exec, 1, SERRATE_LAMBDA(i) { return i; }, constant);
  double total = 0;
  // serrate: a total must have the reducer's value_type
  serrate::transform_reduce<Kokkos::Max<float>>(exec, 1, SERRATE_LAMBDA(i) { return at(x, i); }, total);
}
