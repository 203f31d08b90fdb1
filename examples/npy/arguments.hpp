#pragma once

// The command line of the examples that read a folder: FOLDER, and --offsets before or after it.

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "lengths.hpp"

namespace npy {

struct Arguments {
  std::filesystem::path folder;
  Holds holds;
};

inline Arguments parse_arguments(int argc, char** argv, const std::string& usage) {
  std::vector<std::string> words(argv + 1, argv + argc);
  const bool has_offsets = std::erase(words, "--offsets") > 0;
  if (words.size() != 1 || words[0].starts_with('-'))
    throw std::invalid_argument("usage: " + usage + ". With --offsets, each file of lengths holds offsets instead");
  return {words[0], has_offsets ? Holds::offsets : Holds::lengths};
}

}  // namespace npy
