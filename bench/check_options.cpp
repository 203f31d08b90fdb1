// Takes the options of serrate_bench, and only checks them. It builds in seconds, so ci/bench runs it first.

#include <exception>
#include <iostream>

#include "bench/options.hpp"

int main(int argc, char** argv) try {
  bench::parse_options(argc, argv, bench::Pipes::leave_unread);
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 2;
}
