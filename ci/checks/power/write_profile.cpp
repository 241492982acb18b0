// Linked into a target that is built for llvm-cov. The suite's workers end with quick_exit(), which
// does not run the profile runtime's own handler.
#include <cstdlib>

extern "C" int __llvm_profile_dump();  // NOLINT(bugprone-reserved-identifier)

namespace {

[[maybe_unused]] const int kRegistered = std::at_quick_exit([] { __llvm_profile_dump(); });

}  // namespace
