#include "ci/bench/timed_target.h"

#include <dlfcn.h>

#include <filesystem>

#include "oracles/judge/checker.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/library_executor.h"

namespace stridewise::bench {

TimedTarget::TimedTarget(const std::string& path, const suite::Registry& registry)
    : target_(suite::load_target(std::filesystem::absolute(path))),
      contract_(suite::read_declaration(target_), registry) {
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_NOLOAD);
  call_again_ = reinterpret_cast<void (*)()>(dlsym(library, "stridewise_call_again"));
}

std::string TimedTarget::judge(const suite::Case& call) const {
  // Such a target leaves nothing in the shared buffers to compare.
  if (contract_.promises(STRIDEWISE_RETURNS_RESULTS)) return "refused";
  suite::LibraryExecutor executor(*target_, contract_);
  const suite::Outcome outcome =
      suite::Checker(contract_, executor)
          .check(call, suite::expect(call),
                 {.breadth = suite::Plan::One, .only_variant = 0, .hash = 1});
  if (outcome.answer != suite::Outcome::Accepted) return "refused";
  return outcome.failures.empty() ? "" : "wrong";
}

std::function<void()> TimedTarget::call_once(const suite::Spec& spec, StridewiseCall& call) const {
  call.op = contract_.spelling_of(spec).c_str();
  if (target_->call(&call) != STRIDEWISE_ACCEPTED) return {};
  if (call_again_ != nullptr) return call_again_;
  return [this, own = call]() mutable { target_->call(&own); };
}

}  // namespace stridewise::bench
