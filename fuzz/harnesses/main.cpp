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

// The entropic schedule would take a fifth of the time, and most mutations here are fresh draws or
// redraw a whole operand. A later flag overrides this one.
int run_engine(std::vector<char*> words) {
  static char plain_schedule[] = "-entropic=0";
  words.insert(words.begin() + 1, plain_schedule);
  int count = static_cast<int>(words.size());
  char** arguments = words.data();
  return LLVMFuzzerRunDriver(&count, &arguments, LLVMFuzzerTestOneInput);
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
    return run_engine({argv, argv + argc});
  }
  try {
    return replay(std::span(argv, argc).subspan(2));
  } catch (const fs::filesystem_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
