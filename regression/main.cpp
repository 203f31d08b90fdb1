#include <iostream>

#include <gtest/gtest.h>
#include <CLI/CLI.hpp>

#include "testing/runtime.hpp"

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  testbed::RuntimeOptions options;
  CLI::App app("Serrate's literal test cases. GoogleTest's options work too.");
  options.add_to(app);
  CLI11_PARSE(app, argc, argv);
  const testbed::Runtime runtime(options);
  const int status = RUN_ALL_TESTS();
  return testing::UnitTest::GetInstance()->test_to_run_count() > 0 ? status : 1;
} catch (const std::exception& error) {
  std::cerr << "serrate_regression: " << error.what() << '\n';
  return 2;
}
