#include "bench/cub/peers.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <cub/cub.cuh>

namespace bench::beside_cub {
namespace {

// One column, and where Serrate leaves its results.
struct Column {
  View<const float*> values;
  View<const Index*> offsets;
  View<const bool*> mask;
  View<const float*> per_list, per_row;
  View<const std::int32_t*> positions;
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
bool sums_agree(const Column& column, const View<float*>& theirs) {
  const auto a = on_host(column.per_list);
  const auto b = on_host(theirs);
  const auto offsets = on_host(column.offsets);
  for (std::size_t list = 0; list < a.size(); ++list) {
    if (!(std::abs(a[list] - b[list]) <= 1e-6 * static_cast<double>(offsets[list + 1] - offsets[list]))) return false;
  }
  return true;
}

}  // namespace

std::vector<Peer> cub_peers(const std::string& op, const Arguments& arguments) {
  const Column column{.values = flat(arguments.values),
                      .offsets = arguments.lists.view<Index, Exec::memory_space>(),
                      .mask = arguments.mask,
                      .per_list = flat(arguments.per_list),
                      .per_row = flat(arguments.per_row),
                      .positions = arguments.positions};
  const int rows = column.values.extent_int(0), lists = column.offsets.extent_int(0) - 1;
  const float* in = column.values.data();
  const std::int64_t* starts = column.offsets.data();
  const View<float*> out("out", std::max(rows, lists));
  std::vector<Peer> peers;
  if (op == "sum") {
    const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out.data(), lists, starts, starts + 1, stream);
    };
    const auto flat = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceReduce::Sum(scratch, bytes, in, out.data(), rows, stream);
    };
    const auto agrees = [=] { return sums_agree(column, out); };
    peers.push_back(peer("DeviceSegmentedReduce", by_list, agrees));
    if (lists == 1) peers.push_back(peer("DeviceReduce", flat, agrees));
  } else if (op == "cumsum") {
    peers.push_back(peer("DeviceScan", [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out.data(), rows, stream);
    }));
  } else if (op == "filter") {
    const View<int> kept("kept");
    const auto select = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceSelect::Flagged(scratch, bytes, in, column.mask.data(), out.data(), kept.data(), rows, stream);
    };
    peers.push_back(peer("DeviceSelect", select, [=] { return start_alike(column.per_row, out, on_host(kept)()); }));
  } else if (op == "sort") {
    const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, in, out.data(), rows, lists, starts, starts + 1,
                                                      stream);
    };
    const auto flat = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out.data(), rows, 0, 32, stream);
    };
    const auto agrees = [=] { return start_alike(column.per_row, out, rows); };
    peers.push_back(peer("DeviceSegmentedSort", by_list, agrees));
    if (lists == 1) peers.push_back(peer("DeviceRadixSort", flat, agrees));
  } else if (op == "argsort") {
    const View<int*> given("given", rows), sorted("sorted", rows);
    serrate::jagged_local_index(Exec(), arguments.lists, given);
    const auto by_list = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, in, out.data(), given.data(), sorted.data(),
                                                       rows, lists, starts, starts + 1, stream);
    };
    const auto flat = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out.data(), given.data(), sorted.data(), rows, 0, 32,
                                             stream);
    };
    const auto agrees = [=] { return start_alike(column.positions, sorted, rows); };
    peers.push_back(peer("DeviceSegmentedSort", by_list, agrees));
    if (lists == 1) peers.push_back(peer("DeviceRadixSort", flat, agrees));
  } else if (op.starts_with("bincount")) {
    const Index* keys = (op == "bincount" ? arguments.keys : arguments.zeros).data();
    const View<unsigned*> counts("counts", kBins);
    const auto count = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, counts.data(), int{kBins} + 1, Index{0}, +kBins,
                                                 rows, stream);
    };
    peers.push_back(
        peer("DeviceHistogram", count, [=, ours = arguments.counts] { return start_alike(ours, counts, kBins); }));
  }
  return peers;
}

}  // namespace bench::beside_cub
#else
std::vector<bench::beside_cub::Peer> bench::beside_cub::cub_peers(const std::string& /*op*/,
                                                                  const Arguments& /*arguments*/) {
  return {};
}
#endif
