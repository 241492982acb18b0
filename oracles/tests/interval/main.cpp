// Runs the properties of the intervals, on a fixed seed unless RC_PARAMS names another.
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
  std::string settings = "seed=1 max_success=1000 ";
  if (const char* overrides = std::getenv("RC_PARAMS")) settings += overrides;
  setenv("RC_PARAMS", settings.c_str(), /*overwrite=*/1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
