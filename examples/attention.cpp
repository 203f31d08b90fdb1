// Runs attention.hpp on 4,096 generated histories with heavy-tailed lengths.

#include "attention.hpp"

#include <cstdio>
#include <random>

#include "columns.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr std::int64_t kUsers = 4096, kItems = 100'000, kColumns = 128;
  std::mt19937 random;
  const auto drawn = [&]<class T>(T, std::int64_t count, auto distribution) {
    std::vector<T> numbers(count);
    for (T& number : numbers) number = static_cast<T>(distribution(random));
    return to_view("drawn", numbers);
  };
  const auto lengths = drawn(int{}, kUsers, std::lognormal_distribution(std::log(70), 1.2));
  const auto histories = serrate::Offsets::from_lengths(exec, lengths);
  const auto ids = drawn(std::int64_t{}, histories.total(), std::uniform_int_distribution<std::int64_t>(0, kItems - 1));
  const auto table = drawn(serrate::bfloat16{}, kItems * kColumns, std::uniform_real_distribution(-0.5F, 0.5F));
  const auto queries = drawn(serrate::bfloat16{}, kUsers * kColumns, std::uniform_real_distribution(-0.5F, 0.5F));
  const Rows<serrate::bfloat16**> pooled("pooled", kUsers, kColumns);

  const Kokkos::Timer timer;
  attend(exec, Rows<serrate::bfloat16**>(table.data(), kItems, kColumns), ids, histories,
         Rows<serrate::bfloat16**>(queries.data(), kUsers, kColumns), pooled);
  exec.fence();
  std::printf("Pooled %td histories of %td ids, the longest %td, in %.1f ms\n", histories.size(), histories.total(),
              histories.max_length(), timer.seconds() * 1e3);
}
