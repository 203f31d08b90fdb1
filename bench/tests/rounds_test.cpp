#include "bench/rounds.hpp"

#include <gtest/gtest.h>

namespace {

using bench::Sample;

constexpr Sample kDisturbed = {.seconds = 134120, .disturbed = true};

// The loop's times that are kept of these, beside a steady Serrate. Empty if the row is given up.
std::vector<double> kept(int wanted, const std::vector<Sample>& loop) {
  std::size_t taken = 0;
  const auto rounds = bench::steady_rounds(
      wanted, [&] { return bench::Round{{"serrate", {.seconds = 1}}, {"loop", loop.at(taken++)}}; });
  EXPECT_EQ(taken, loop.size());
  return rounds ? rounds->at("loop") : std::vector<double>{};
}

TEST(Rounds, AQuietMachineNeedsNoMore) { EXPECT_EQ(kept(3, {{10}, {11}, {12}}), (std::vector<double>{10, 11, 12})); }

TEST(Rounds, ADisturbedRoundIsTakenAgain) {
  EXPECT_EQ(kept(3, {{10}, kDisturbed, {11}, kDisturbed, {12}}), (std::vector<double>{10, 11, 12}));
}

TEST(Rounds, RoundsThatDisagreeAreTakenAgain) {
  EXPECT_EQ(kept(3, {{50}, {90}, {10}, {11}}), (std::vector<double>{90, 10, 11}));
}

TEST(Rounds, ARowThatNeverSettlesHasNoResult) {
  EXPECT_TRUE(kept(1, {kDisturbed, kDisturbed, kDisturbed}).empty());
  EXPECT_TRUE(kept(2, {{1}, {9}, {1}, {9}, {1}, {9}}).empty());
}

}  // namespace
