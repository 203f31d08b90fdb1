#include "bench/baselines.hpp"

#include <cstring>
#include <type_traits>

#include <serrate/detail/unary_table.hpp>

#include "bench/ops.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/kokkos.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace bench {

using serrate::detail::Computed;
using serrate::detail::Tensor;
using Index = std::int64_t;

template <class Space, class Data, class Layout = Kokkos::LayoutRight>
using View = Kokkos::View<Data, Layout, typename Space::memory_space, Kokkos::MemoryUnmanaged>;

template <class Space>
Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>> range(Index count) {
  return {*static_cast<const Space*>(exec().instance), 0, count};
}

template <class T>
T* data(const Tensor& tensor) {
  return reinterpret_cast<T*>(tensor.data);
}

// Where Kokkos's function differs from the op of that name, or is missing.
namespace by_hand {
using namespace Kokkos;
template <class T>
KOKKOS_FUNCTION T round(T x) {
  return Kokkos::nearbyint(x);
}
template <class T>
KOKKOS_FUNCTION T neg(T x) {
  return -x;
}
template <class T>
KOKKOS_FUNCTION T sign(T x) {
  return x > 0 ? 1 : x < 0 ? -1 : x;
}
template <class T>
KOKKOS_FUNCTION T reciprocal(T x) {
  return 1 / x;
}
template <class T>
KOKKOS_FUNCTION T sigmoid(T x) {
  return 1 / (1 + Kokkos::exp(-x));
}
}  // namespace by_hand

#define SERRATE_ROW(name, ...)                                                      \
  template <class Space, class T>                                                   \
  void name##_loop(const Operands& operands) {                                      \
    const View<Space, const T*> x(data<T>(operands.in[0]), operands.out.extent[0]); \
    const View<Space, T*> out(data<T>(operands.out), operands.out.extent[0]);       \
    Kokkos::parallel_for(                                                           \
        #name, range<Space>(operands.out.extent[0]),                                \
        KOKKOS_LAMBDA(Index i) { out(i) = T(by_hand::name(Computed<T>(x(i)))); });  \
  }
SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW

template <class Space>
void masked_fill_loop(const Operands& operands) {
  const Index n = operands.out.extent[0];
  const View<Space, const float*> x(data<float>(operands.in[0]), n);
  const View<Space, const bool*> mask(data<bool>(operands.in[1]), n);
  const View<Space, float*> out(data<float>(operands.out), n);
  const auto value = serrate::detail::bit_cast<float>(static_cast<std::uint32_t>(operands.call.fill));
  if (out.data() == x.data()) {
    Kokkos::parallel_for(
        "masked_fill", range<Space>(n), KOKKOS_LAMBDA(Index i) {
          if (mask(i)) out(i) = value;
        });
  } else {
    Kokkos::parallel_for("masked_fill", range<Space>(n), KOKKOS_LAMBDA(Index i) { out(i) = mask(i) ? value : x(i); });
  }
}

template <class Space>
void take_loop(const Operands& operands) {
  const Index* n = operands.out.extent;
  const View<Space, const float***> x(data<float>(operands.in[0]), n[0], n[1], n[2]);
  const View<Space, float***> out(data<float>(operands.out), n[0], n[1], n[2]);
  const Index rows = n[1];
  const Index columns = n[2];
  if (operands.in[1].rank == 1) {
    const View<Space, const Index*> indices(data<Index>(operands.in[1]), rows);
    Kokkos::parallel_for(
        "take", range<Space>(n[0] * rows), KOKKOS_LAMBDA(Index row) {
          const Index i = row / rows, j = row % rows, source = indices(j);
          for (Index k = 0; k < columns; ++k) out(i, j, k) = x(i, source, k);
        });
  } else {
    const View<Space, const Index***> indices(data<Index>(operands.in[1]), n[0], n[1], n[2]);
    Kokkos::parallel_for(
        "take_along_axis", range<Space>(n[0] * rows), KOKKOS_LAMBDA(Index row) {
          const Index i = row / rows, j = row % rows;
          for (Index k = 0; k < columns; ++k) out(i, j, k) = x(i, indices(i, j, k), k);
        });
  }
}

enum Kind : std::uint8_t { kToDense, kFromDense, kAdd, kMul, kAddTwo };

// One iteration per list, with the loops inside it that each op would have.
template <class Space, class T, class Layout>
void jagged_loop(const Operands& operands) {
  const std::string& op = operands.call.op;
  const Kind kind = op == "jagged_to_dense"   ? kToDense
                    : op == "dense_to_jagged" ? kFromDense
                    : op == "jagged_add"      ? kAdd
                    : op == "jagged_mul"      ? kMul
                                              : kAddTwo;
  const Tensor& padded = kind == kToDense ? operands.out : operands.in.back();
  const Tensor& jagged = kind == kToDense ? operands.in[0] : operands.out;
  const Index lists = padded.extent[0], longest = padded.extent[1], columns = padded.rank == 3 ? padded.extent[2] : 1;
  const View<Space, const Index*> offsets(reinterpret_cast<const Index*>(operands.lists.level[0].entries.data),
                                          lists + 1);
  const View<Space, T***, Layout> dense(data<T>(padded), lists, longest, columns);
  const View<Space, T***, Layout> other(data<T>(kind == kAddTwo ? operands.in[1] : padded), lists, longest, columns);
  const View<Space, T**, Layout> values(data<T>(kind == kFromDense ? jagged : operands.in[0]), jagged.extent[0],
                                        columns);
  const View<Space, T**, Layout> out(data<T>(jagged), jagged.extent[0], columns);
  using C = Computed<T>;
  Kokkos::parallel_for(
      "jagged", range<Space>(lists), KOKKOS_LAMBDA(Index b) {
        const Index first = offsets(b), length = offsets(b + 1) - first;
        const auto each = [&](Index rows, auto f) {
          if (columns == 1) {
            for (Index l = 0; l < rows; ++l) f(l, 0);
          } else {
            for (Index l = 0; l < rows; ++l) {
              for (Index d = 0; d < columns; ++d) f(l, d);
            }
          }
        };
        const auto at = [&](const auto& operand, Index l, Index d) { return l < longest ? operand(b, l, d) : T{}; };
        if (kind == kToDense)
          each(longest, [&](Index l, Index d) { dense(b, l, d) = l < length ? values(first + l, d) : T{}; });
        if (kind == kFromDense) each(length, [&](Index l, Index d) { out(first + l, d) = at(dense, l, d); });
        if (kind == kAdd)
          each(length, [&](Index l, Index d) { out(first + l, d) = T(C(values(first + l, d)) + C(at(dense, l, d))); });
        if (kind == kMul)
          each(length, [&](Index l, Index d) { out(first + l, d) = T(C(values(first + l, d)) * C(at(dense, l, d))); });
        if (kind == kAddTwo) {
          each(length, [&](Index l, Index d) {
            out(first + l, d) = T(C(values(first + l, d)) + C(at(other, l, d)) + C(at(dense, l, d)));
          });
        }
      });
}

template <class Space>
HandLoop hand_loop_on(const Call& call) {
  const std::string& family = op_named(call.op).family;
  if (family != "unary" && family != "masking" && family != "indexing" && family != "jagged") return nullptr;
  if (family == "unary" && !call.inputs[0].strides.empty()) return nullptr;
  const auto dtype = static_cast<serrate::detail::DType>(call.inputs[0].array.type);
  const auto half_float_or_double = [size = size_of(dtype)](HandLoop half, HandLoop single, HandLoop wide) {
    return size == 2 ? half : size == 4 ? single : wide;
  };
#define SERRATE_ROW(name, ...)                                                                  \
  if (call.op == #name)                                                                         \
    return half_float_or_double(&name##_loop<Space, serrate::half>, &name##_loop<Space, float>, \
                                &name##_loop<Space, double>);
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  if (call.op == "masked_fill") return &masked_fill_loop<Space>;
  if (call.op.starts_with("take")) return &take_loop<Space>;
  if (call.offsets.size() > 1) return nullptr;
  if (!call.output.strides.empty()) return &jagged_loop<Space, serrate::half, Kokkos::LayoutLeft>;
  return with_Arithmetic(dtype, []<class T>(T) { return &jagged_loop<Space, T, Kokkos::LayoutRight>; });
}

HandLoop hand_loop(const Call& call) {
  if (const HandLoop own = op_named(call.op).by_hand) return own;
  return on_device() ? hand_loop_on<serrate::detail::DeviceExec>(call) : hand_loop_on<serrate::detail::HostExec>(call);
}

void plain_copy(std::byte* to, const std::byte* from, std::size_t size, bool threaded) {
  using Device = serrate::detail::DeviceExec;
  if (on_device()) {
    return Kokkos::deep_copy(*static_cast<const Device*>(exec().instance), View<Device, std::byte*>(to, size),
                             View<Device, const std::byte*>(from, size));
  }
  if (!threaded) return void(std::memcpy(to, from, size));
  const auto parts = static_cast<std::size_t>(threads());
  Kokkos::parallel_for("copy", range<serrate::detail::HostExec>(threads()), [=](std::size_t part) {
    const std::size_t begin = size * part / parts;
    std::memcpy(to + begin, from + begin, size * (part + 1) / parts - begin);
  });
}

}  // namespace bench
