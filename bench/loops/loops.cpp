#include "bench/loops/loops.hpp"

#include <stdexcept>

#include "bench/loops/forms.hpp"
#include "bench/ops.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

void in_each_thread(const void* context, void (*run)(const void* context, Index thread, Index threads)) {
  const Index count = threads();
  Kokkos::parallel_for("loop", library::range<library::HostExec>(host_exec(), count),
                       [=](Index thread) { run(context, thread, count); });
}

Order order_of(const Call& call) {
  Order order = Order::right;
  const auto see = [&](const Argument& argument) {
    if (!argument.strides.empty()) order = argument.array.shape.size() > 1 ? Order::left : Order::strided;
  };
  std::ranges::for_each(call.inputs, see);
  see(call.output);
  return order;
}

template <class Space, class Unsigned>
Unsigned largest_of(const Tensor& indices) {
  const auto* index = reinterpret_cast<const Unsigned*>(indices.data);
  Unsigned largest = 0;
  Kokkos::parallel_reduce(
      "check", library::range<Space>(exec(), library::element_count(indices)),
      KOKKOS_LAMBDA(Index i, Unsigned & most) { most = index[i] > most ? index[i] : most; },
      Kokkos::Max<Unsigned>(largest));
  return largest;
}

template <class Space>
std::uint64_t largest_index(const Tensor& indices) {
  if (size_of(indices.dtype) == 4) return largest_of<Space, std::uint32_t>(indices);
  return largest_of<Space, std::uint64_t>(indices);
}

void check_indices(const Tensor& indices, Index extent) {
  const std::uint64_t largest =
      on_device() ? largest_index<library::DeviceExec>(indices) : largest_index<library::HostExec>(indices);
  if (largest >= static_cast<std::uint64_t>(extent)) throw std::out_of_range("an index is out of range");
}

}  // namespace bench::loops

bench::HandLoop bench::hand_loop(const Call& call) {
  if (const HandLoop own = op_named(call.op).by_hand) return own;
  if (on_device() && !loops::kRunsOnDevices) return nullptr;
  for (const auto family :
       {loops::elementwise, loops::indexing, loops::padding, loops::reduce, loops::scan, loops::products, loops::sort,
        loops::selection, loops::statistics, loops::per_list, loops::training}) {
    if (const HandLoop loop = family(call)) return loop;
  }
  return nullptr;
}
