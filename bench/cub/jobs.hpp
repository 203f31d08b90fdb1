#pragma once

// The per-list ops on floats, each beside a plain copy, the hand loops and CUB's nearest call.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "testing/testbed.hpp"

namespace bench::beside_cub {

struct Problem {
  testbed::Shape lengths;
  std::int64_t columns;
  bool is_layout_left;
};

struct Kind {
  std::string name;
  testbed::Shape (*draw)(std::int64_t rows);  // more lists than it takes to hold that many rows
};

std::vector<Kind> kinds_of_lengths();
testbed::Shape lengths_of(const Kind& kind, std::int64_t rows);

struct Peer {
  std::string name;
  std::function<void()> run;
  // After both have run. Empty if the peer does less than the op, as a scan that ignores the lists does.
  std::function<bool()> agrees = {};
};

struct Job {
  std::string op;
  std::int64_t bytes;  // that must move: each input and output once, with the offsets
  std::function<void()> run;
  std::function<void()> free_results;  // a step of its own, as it makes the host wait
  std::function<std::vector<Peer>()> make_peers;
};

// On the default execution space.
std::vector<Job> jobs_on(const Problem& problem);

// Runs the work and waits for it. A profiler sees the work alone as a region of that name.
void run_as_region(const std::string& name, const std::function<void()>& work);

}  // namespace bench::beside_cub
