#pragma once

// What RapidCheck draws. Every part is independent of the others and every value is valid, so a Recipe shrinks part
// by part, and 0 is each part's simplest choice. derive.hpp makes calls from it.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace properties {

struct LayoutRecipe {
  int kind = 0;  // 0 follows Recipe::layout
  int detail = 0;
  int offset = 0;
};

struct Recipe {
  int type = 0;
  std::vector<int> extents;
  std::vector<int> other_extents;  // of the indices, or the padded lengths
  int budget = 0;                  // how many elements the case may have
  int layout = 0;
  std::array<LayoutRecipe, 5> layouts;  // the output's, then each input's
  int values = 0;                       // counting, typical or mixed
  std::uint32_t seed = 0;
  int broadcast = 0;  // two bits per axis
  int axis = 0;
  int bounds = 0;
  int index_types = 0;  // a bit per argument
  int in_place = 0;
  int depth = 0;
  std::vector<int> lengths;
  int length_scale = 0;
  int skew = 0;
  int outside = 0;  // two bits each for the lists or rows before and after each level's own
  int chunks = 0;
  int stream = 0;
  int fault = 0;  // which way an invalid call is spoiled
};

// Draws `cases` recipes until `problem_with` names a problem, and then shrinks that recipe. The last call that named
// one had the smallest. Returns the number of cases that passed.
int search(std::uint64_t seed, int cases, const std::function<std::string(const Recipe&)>& problem_with);

}  // namespace properties
