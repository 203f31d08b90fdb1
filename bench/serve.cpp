#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>

#include "bench/report.hpp"
#include "bench/timing.hpp"

namespace bench {
namespace {

using nlohmann::json;
using serrate::detail::Tensor;

json save(const Tensor& tensor, const std::filesystem::path& file) {
  const auto scalar =
      std::as_bytes(std::span(&tensor.scalar, 1)).first(static_cast<std::size_t>(size_of(tensor.dtype)));
  const std::vector<std::byte> bytes =
      tensor.is_scalar ? std::vector(scalar.begin(), scalar.end()) : read_bytes(tensor.data, bytes_of(tensor));
  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
  if (!stream) throw std::runtime_error("cannot write " + file.string());
  return {{"file", file.string()},
          {"dtype", name_of(static_cast<Type>(tensor.dtype))},
          {"shape", Shape(tensor.extent, tensor.extent + tensor.rank)},
          {"strides", Shape(tensor.stride, tensor.stride + tensor.rank)}};
}

json save(const Instance& instance, const std::filesystem::path& folder) {
  const Operands& operands = instance.first();
  instance.reset();
  json saved = {{"inputs", json::array()}, {"offsets", json::array()}};
  for (const Tensor& input : operands.in)
    saved["inputs"].push_back(save(input, folder / ("input" + std::to_string(saved["inputs"].size()))));
  for (int j = 0; j < operands.lists.depth; ++j) {
    const Tensor entries = tensor_of(region_of(operands.lists.level[j]));
    saved["offsets"].push_back(save(entries, folder / ("offsets" + std::to_string(j))));
  }
  if (instance.op.updates) saved["initial"] = save(operands.out, folder / "initial");
  instance.op.run(operands);
  fence();
  saved["output"] = save(operands.out, folder / "output");
  return saved;
}

json summary(const Race& race) {
  const Instance& instance = race.instance;
  const Call& call = instance.call;
  return {{"op", call.op},
          {"bytes", instance.bytes},
          {"axis", call.axis},
          {"clip", call.bounds == Bounds::clip},
          {"in_place", call.in_place},
          {"scalar", static_cast<double>(value_of(call.output.array.type, call.fill))},
          {"family", instance.op.family},
          {"variant", call.all_axes || call.descending},
          {"length", call.length},
          {"ulp", instance.op.ulp},
          {"rivals", race.rivals()}};
}

}  // namespace

void serve(const std::vector<Workload>& workloads, const Settings& settings) {
  json names = json::array();
  for (const Workload& workload : workloads) names.push_back(workload.name);
  std::cout << json{{"context", context()}, {"workloads", names}} << '\n' << std::flush;

  std::optional<Race> race;
  for (std::string command, argument; std::cin >> command >> std::ws && std::getline(std::cin, argument);) {
    if (command == "prepare") {
      const auto found = std::ranges::find(workloads, argument, &Workload::name);
      if (found == workloads.end()) throw std::invalid_argument("there is no workload named " + argument);
      std::cout << summary(race.emplace(*found, settings.scale));
    } else if (race && command == "export") {
      std::cout << save(race->instance, argument);
    } else if (race && command == "time") {
      const Sample sample = race->time(argument, settings.round_seconds);
      std::cout << json{{"seconds", sample.seconds}, {"disturbed", sample.disturbed}};
    } else {
      throw std::invalid_argument("expected prepare, and then export or time, but read " + command);
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace bench
