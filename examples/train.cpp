// Trains the model of train.hpp on one generated batch, and prints the loss before each step.

#include "train.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "columns.hpp"

namespace {

constexpr std::int64_t kUsers = 4096, kItems = 100'000, kWidth = 64;
constexpr int kSteps = 10;
constexpr float kLearningRate = 100;

// A hash to [0, 1), so that a program in another language can draw the same numbers.
double chance(std::uint32_t stream, std::int64_t i) {
  auto bits = static_cast<std::uint32_t>(i) + stream * 0x9e3779b9U;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 16) * 0x2c1b3c6dU;
  return (bits >> 8) * 0x1p-24;
}

// Uniform in [low, high).
template <class T>
Kokkos::View<T*> drawn(std::uint32_t stream, std::int64_t count, double low, double high) {
  std::vector<T> numbers(count);
  for (std::int64_t i = 0; i < count; ++i) numbers[i] = static_cast<T>(low + (high - low) * chance(stream, i));
  return to_view("drawn", numbers);
}

train::Matrix drawn_matrix(std::uint32_t stream, std::int64_t rows, double reach) {
  const train::Matrix matrix("matrix", rows, kWidth);
  Kokkos::deep_copy(train::Numbers(matrix.data(), matrix.size()), drawn<float>(stream, rows * kWidth, -reach, reach));
  return matrix;
}

// Most histories are short, and a few have nearly 256 ids.
serrate::Offsets drawn_histories(const train::Exec& exec) {
  std::vector<int> lengths(kUsers);
  for (std::int64_t user = 0; user < kUsers; ++user)
    lengths[user] = static_cast<int>(256 * chance(1, user) * chance(2, user));
  return serrate::Offsets::from_lengths(exec, to_view("lengths", lengths));
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const train::Exec exec;
  const serrate::Offsets histories = drawn_histories(exec);
  train::Trainer trainer(exec,
                         {.history_table = drawn_matrix(3, kItems, 0.5),
                          .candidate_table = drawn_matrix(4, kItems, 0.5),
                          .projection = drawn_matrix(5, kWidth, 0.125)},
                         {.histories = histories,
                          .ids = drawn<std::int64_t>(6, histories.total(), 0, kItems),
                          .candidates = drawn<std::int64_t>(7, kUsers, 0, kItems),
                          .ratings = drawn<float>(8, kUsers, -1, 1)});
  std::vector<float> losses;
  for (int step = 0; step < kSteps; ++step) {
    const Kokkos::Timer timer;
    losses.push_back(trainer.step(kLearningRate));
    exec.fence();
    std::printf("Step %d: loss %.6f, %.2f ms\n", step, losses.back(), timer.seconds() * 1e3);
  }
  const bool fell = std::ranges::is_sorted(losses, std::ranges::greater()) && losses.back() < losses.front();
  std::printf("The loss %s from %.4f to %.4f.\n", fell ? "fell" : "went", losses.front(), losses.back());
  return fell ? 0 : 1;
}
