#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>

#include "bench/report.hpp"
#include "bench/timing.hpp"

namespace bench {
namespace {

using nlohmann::json;

json save(const Arguments& arguments, const Argument& argument, const std::filesystem::path& file) {
  const Region region = argument.is_scalar ? Region{.type = argument.array.type} : arguments[argument.name];
  const auto scalar = std::as_bytes(std::span(argument.array.bits));
  const std::vector<std::byte> bytes =
      argument.is_scalar ? std::vector(scalar.begin(), scalar.begin() + size_of(region.type)) : bytes_in(region);
  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
  if (!stream) throw std::runtime_error("cannot write " + file.string());
  return {
      {"file", file.string()}, {"dtype", name_of(region.type)}, {"shape", region.shape}, {"strides", region.strides}};
}

json save(Instance& instance, const std::filesystem::path& folder) {
  const Placed& placed = instance.copies[0];
  const Call& call = instance.call;
  instance.reset();
  json saved = {{"inputs", json::array()}, {"offsets", json::array()}};
  for (const Argument& input : call.inputs)
    saved[input.role == Role::offsets ? "offsets" : "inputs"].push_back(
        save(placed, input, folder / ("input_" + input.name)));
  // The summary has it.
  if (call.has("fill")) saved["inputs"].erase(saved["inputs"].size() - 1);
  if (!call.out->array.bits.empty()) saved["initial"] = save(placed, *call.out, folder / "initial");
  instance.output_of(instance.call.run);
  saved["output"] = save(placed, *call.out, folder / "output");
  return saved;
}

json summary(const Race& race) {
  const Instance& instance = race.instance;
  const Call& call = instance.call;
  return {{"op", call.op},
          {"bytes", instance.bytes},
          {"axis", call.options.axis.value_or(0)},
          {"clip", call.options.bounds == Bounds::clip},
          {"in_place", !call.out->inside.empty()},
          {"scalar", call.has("fill") ? static_cast<double>(values_of(call["fill"])[0]) : 0},
          {"variant", (instance.op.has(Counts::unreduced) && !call.options.axis) || call.options.descending},
          {"length", call.options.length},
          {"ulp", instance.op.ulp},
          {"rivals", race.rivals()}};
}

}  // namespace

void serve(const std::vector<Workload>& workloads, const Settings& settings) {
  json names = json::array(), with_peers = json::array();
  for (const Workload& workload : workloads) {
    names.push_back(workload.name);
    if (workload.has_peers) with_peers.push_back(workload.name);
  }
  std::cout << json{{"context", context()}, {"workloads", names}, {"with_peers", with_peers}} << '\n' << std::flush;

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
