#include "ci/bench/contestant.h"

#include <dlfcn.h>

#include <filesystem>

#include "oracles/judge/judge.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::bench {

Contestant::Contestant(const std::string& path)
    : target_(suite::load_target(std::filesystem::absolute(path))),
      contract_(suite::read_declaration(target_)) {
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_NOLOAD);
  call_again_ = reinterpret_cast<void (*)()>(dlsym(library, "stridewise_call_again"));
}

std::string Contestant::judge(const suite::Case& call) const {
  const suite::Expectation expectation = suite::expect(call);
  if (!contract_.supports(*call.spec) || !contract_.objection(call, expectation).empty())
    return "refused";
  const suite::Setting setting;
  const suite::Outcome outcome =
      suite::Judge(*target_, contract_).judge(call, expectation, {&setting, 1});
  if (outcome.answer != suite::Outcome::Accepted) return "refused";
  return outcome.failures.empty() ? "" : "wrong";
}

std::function<void()> Contestant::enter(StridewiseCall& call) const {
  if (target_->call(&call) != STRIDEWISE_ACCEPTED) return {};
  if (call_again_ != nullptr) return call_again_;
  return [this, &call] { target_->call(&call); };
}

}  // namespace stridewise::bench
