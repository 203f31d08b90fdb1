#pragma once

// The two faces of the benchmark program: a table for people, and a line protocol for scripts.

#include <functional>
#include <vector>

#include <nlohmann/json.hpp>

#include "bench/instance.hpp"

namespace bench {

struct Settings {
  Scale scale;
  int rounds = 5;
  double round_seconds = 0.02;
};

// The hardware and versions of this run.
nlohmann::json context();
// The same in a few words.
std::string machine();

// Such as "1.5 ms".
std::string readable(double seconds);

// As each workload ends, prints its row and stores the results so far. Then prints a summary. A workload that fails
// does not stop the others, and this throws at the end.
void print_table(const std::vector<Workload>& workloads, const Settings& settings,
                 const std::function<void(const nlohmann::json&)>& store);

// Prints the context and the workloads' names and those that peers get, then answers each line of standard input with a
// line of JSON:
//   prepare NAME    builds and checks a workload; gives its op, options, bytes moved, and which loops it has
//   export FOLDER   writes its inputs, offsets and output there as raw bytes; gives their dtypes, shapes and strides
//   time WHO        one round of serrate, copy, loop, libmvec or vqsort; gives the seconds per call, and whether it
//                   was disturbed
void serve(const std::vector<Workload>& workloads, const Settings& settings);

}  // namespace bench
