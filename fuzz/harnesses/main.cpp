// Runs a harness under libFuzzer, or with `--replay PATH...` on stored inputs and with no engine.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/harnesses/harness.h"

namespace {

namespace fs = std::filesystem;

// Whether the harness found anything in the file to judge.
bool replay_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw fs::filesystem_error("cannot read", path, {errno, std::generic_category()});
  const std::vector<uint8_t> input(std::istreambuf_iterator<char>(file), {});
  return LLVMFuzzerTestOneInput(input.data(), input.size()) == 0;
}

int replay(std::span<char*> paths) {
  int judged = 0;
  for (const char* path : paths) {
    if (!fs::is_directory(path)) {
      judged += replay_file(path) ? 1 : 0;
      continue;
    }
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) judged += replay_file(entry.path()) ? 1 : 0;
    }
  }
  std::printf("judged %d inputs\n", judged);
  return judged > 0 ? 0 : 3;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "--replay") {
    return LLVMFuzzerRunDriver(&argc, &argv, LLVMFuzzerTestOneInput);
  }
  try {
    return replay(std::span(argv, argc).subspan(2));
  } catch (const fs::filesystem_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
