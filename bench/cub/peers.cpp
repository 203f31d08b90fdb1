#include "bench/cub/peers.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <cub/cub.cuh>

namespace bench::beside_cub {
namespace {

// One column as CUB takes it, and room for CUB's results.
struct Input {
  explicit Input(const Arguments& a)
      : in(a.values.data()),
        starts(a.lists.view<Index, Exec::memory_space>().data()),
        rows(static_cast<int>(a.rows)),
        lists(static_cast<int>(a.size)),
        out("out", std::max(rows, lists)) {}

  const float* in;
  const Index* starts;
  int rows, lists;
  View<float*> out;
};

template <class Data>
auto on_host(const Data& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class Ours, class Theirs>
bool start_alike(const Ours& ours, const Theirs& theirs, int count) {
  const auto a = on_host(ours);
  const auto b = on_host(theirs);
  return std::equal(a.data(), a.data() + count, b.data());
}

// call(scratch, bytes, stream) is CUB's. Its scratch is allocated once, as Serrate's is.
template <class Call>
Peer peer(const std::string& name, Call call, std::function<bool()> agrees = {}) {
  const auto checked = [=](void* scratch, std::size_t bytes) {
    const cudaError_t error = call(scratch, bytes, Kokkos::Cuda().cuda_stream());
    if (error != cudaSuccess) throw std::runtime_error(name + ": " + cudaGetErrorString(error));
    return bytes;
  };
  const View<char*> scratch("scratch", checked(nullptr, 0));
  return {.name = name, .run = [=] { checked(scratch.data(), scratch.size()); }, .agrees = std::move(agrees)};
}

// The values lie between -1 and 1, so a list's length bounds the sum of their magnitudes.
bool sums_agree(const View<float*>& ours, const View<float*>& theirs, const View<Index*>& of_lists) {
  const auto a = on_host(ours);
  const auto b = on_host(theirs);
  const auto lengths = on_host(of_lists);
  for (std::size_t list = 0; list < a.size(); ++list) {
    if (!(std::abs(a[list] - b[list]) <= 1e-6 * static_cast<double>(lengths[list]))) return false;
  }
  return true;
}

std::vector<Peer> sum_calls(const Arguments& a) {
  const Input c(a);
  const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, c.in, c.out.data(), c.lists, c.starts, c.starts + 1, stream);
  };
  const auto whole = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceReduce::Sum(scratch, bytes, c.in, c.out.data(), c.rows, stream);
  };
  const auto agrees = [=, &a] { return sums_agree(flat(a.per_list), c.out, a.lengths); };
  std::vector<Peer> peers = {peer("DeviceSegmentedReduce", by_list, agrees)};
  if (c.lists == 1) peers.push_back(peer("DeviceReduce", whole, agrees));
  return peers;
}

std::vector<Peer> cumsum_calls(const Arguments& a) {
  return {peer("DeviceScan", [c = Input(a)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, c.in, c.out.data(), c.rows, stream);
  })};
}

std::vector<Peer> filter_calls(const Arguments& a) {
  const Input c(a);
  const bool* mask = a.mask.data();
  const View<int> kept("kept");
  const auto select = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSelect::Flagged(scratch, bytes, c.in, mask, c.out.data(), kept.data(), c.rows, stream);
  };
  return {peer("DeviceSelect", select, [=, &a] { return start_alike(flat(a.per_row), c.out, on_host(kept)()); })};
}

std::vector<Peer> sort_calls(const Arguments& a) {
  const Input c(a);
  const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, c.in, c.out.data(), c.rows, c.lists, c.starts,
                                                    c.starts + 1, stream);
  };
  const auto whole = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, c.in, c.out.data(), c.rows, 0, 32, stream);
  };
  const auto agrees = [=, &a] { return start_alike(flat(a.per_row), c.out, c.rows); };
  std::vector<Peer> peers = {peer("DeviceSegmentedSort", by_list, agrees)};
  if (c.lists == 1) peers.push_back(peer("DeviceRadixSort", whole, agrees));
  return peers;
}

std::vector<Peer> argsort_calls(const Arguments& a) {
  const Input c(a);
  const View<int*> given("given", c.rows), sorted("sorted", c.rows);
  serrate::jagged_local_index(Exec(), a.lists, given);
  const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, c.in, c.out.data(), given.data(), sorted.data(),
                                                     c.rows, c.lists, c.starts, c.starts + 1, stream);
  };
  const auto whole = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, c.in, c.out.data(), given.data(), sorted.data(), c.rows, 0,
                                           32, stream);
  };
  const auto agrees = [=, &a] { return start_alike(a.positions, sorted, c.rows); };
  std::vector<Peer> peers = {peer("DeviceSegmentedSort", by_list, agrees)};
  if (c.lists == 1) peers.push_back(peer("DeviceRadixSort", whole, agrees));
  return peers;
}

std::vector<Peer> bincount_calls(const Arguments& a, const Index* keys) {
  const int rows = static_cast<int>(a.rows);
  const View<unsigned*> counts("counts", kBins);
  const auto count = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, counts.data(), int{kBins} + 1, Index{0}, +kBins,
                                               rows, stream);
  };
  return {peer("DeviceHistogram", count, [=, &a] { return start_alike(a.counts, counts, kBins); })};
}

}  // namespace

Cub cub_calls() {
  return {.sum = sum_calls,
          .cumsum = cumsum_calls,
          .filter = filter_calls,
          .sort = sort_calls,
          .argsort = argsort_calls,
          .bincount = [](const Arguments& a) { return bincount_calls(a, a.keys.data()); },
          .bincount_one_key = [](const Arguments& a) { return bincount_calls(a, a.zeros.data()); }};
}

}  // namespace bench::beside_cub
#else
bench::beside_cub::Cub bench::beside_cub::cub_calls() { return {}; }
#endif
