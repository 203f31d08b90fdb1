#include "bench/loops/loops.hpp"

#include <stdexcept>

#include "bench/loops/forms.hpp"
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
  for (const Argument* argument : call.arguments()) {
    if (!argument->layout.strides.empty()) order = argument->array.shape.size() > 1 ? Order::left : Order::strided;
  }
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

Loops with_jagged_forms(const Loops& dense) {
  Loops both = dense;
  for (const auto& [op, choose] : dense) both["jagged_" + op] = choose;
  return both;
}

const Loops& all_loops() {
  static const Loops all = [] {
    Loops joined;
    for (const auto family :
         {elementwise, indexing, padding, reduce, scan, products, sort, selection, statistics, per_list, training})
      joined.merge(family());
    return joined;
  }();
  return all;
}

}  // namespace bench::loops

bool bench::has_hand_loop(const Op& op) { return op.by_hand != nullptr || loops::all_loops().contains(op.name); }

testbed::Run bench::hand_loop(const Call& call) {
  const auto found = loops::all_loops().find(call.op);
  const bool has_one = found != loops::all_loops().end() && (!on_device() || loops::kRunsOnDevices);
  return as_run(has_one ? found->second(call) : op_named(call.op).by_hand);
}
