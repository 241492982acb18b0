#include "ci/command/selftest/hunt.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/files.h"
#include "ci/command/gate/gate.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

// Workers inherit the switch, and load the target after they are forked.
GateResult gate_with(const planted::Description* fault, GateOptions options,
                     std::vector<Stage> stages) {
  if (fault == nullptr) unsetenv(planted::kSwitch);
  if (fault != nullptr) setenv(planted::kSwitch, std::string(fault->name).c_str(), 1);
  options.stages = std::move(stages);
  options.fail_fast = options.quiet = true;
  GateResult result = run_gate(options, {});
  if (result.verdict() == GateVerdict::Inconclusive || was_interrupted()) {
    throw std::runtime_error(
        fmt::format("the hunt could not run: {}", fmt::join(result.gaps, "; ")));
  }
  return result;
}

std::optional<Finding> first_finding(const GateResult& result) {
  if (result.findings.empty()) return std::nullopt;
  return std::ranges::min(result.findings, {}, &Finding::first_seen_seconds);
}

void require_pass_without_fault(const Case& call, GateOptions options) {
  const ScratchFolder scratch;
  options.corpus = {{scratch.path() / "found", "<case>"}};
  write_file(options.corpus.front().path, to_text(call) + '\n');
  if (gate_with(nullptr, options, {Stage::Replay}).verdict() != GateVerdict::Pass) {
    throw std::runtime_error("this case fails with no fault turned on: " + to_text(call));
  }
}

}  // namespace

int64_t Hunt::shrunk_elements() const {
  Wide most = 0;
  for (const Tensor& input : finding.value().call().inputs())
    most = std::max(most, input.capacity());
  return wrapped(most);
}

Hunt hunt(const planted::Description& fault, const GateOptions& options,
          const std::vector<Stage>& engines) {
  const GateResult whole = gate_with(&fault, options, {kEngines.begin(), kEngines.end()});
  Hunt result{.fault = &fault, .finding = first_finding(whole), .cases = whole.total().judged()};
  if (result.finding) require_pass_without_fault(result.finding->call(), options);
  for (const Stage engine : engines) {
    const std::optional<Finding> found = first_finding(gate_with(&fault, options, {engine}));
    result.engine_seconds.emplace_back(
        engine, found ? std::optional(found->first_seen_seconds) : std::nullopt);
  }
  return result;
}

}  // namespace stridewise::suite
