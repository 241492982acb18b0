// Runs the properties and the tests of the laws, on a fixed seed unless RC_PARAMS names another.
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
  // Of two settings with one name, RapidCheck takes the later.
  const char* const given = std::getenv("RC_PARAMS");
  const std::string settings = std::string("seed=1 max_success=500 ") + (given ? given : "");
  setenv("RC_PARAMS", settings.c_str(), /*overwrite=*/1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
