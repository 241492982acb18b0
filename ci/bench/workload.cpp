#include "ci/bench/workload.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "oracles/case/case_file.h"
#include "oracles/case/text.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::bench {
namespace {

// Below this, a call's time is mostly its checks, and a ratio to memcpy says nothing of the kernel.
constexpr size_t kTinyBytes = 4096;

std::string name_in(const std::string& comment) {
  if (!comment.starts_with("# ")) return "";
  const size_t end = comment.find_first_of(": ", 2);
  return end != std::string::npos && comment[end] == ':' ? comment.substr(2, end - 2) : "";
}

void read_file(const std::string& path, const suite::Registry& registry,
               std::vector<Workload>& workloads) {
  std::vector<std::string> lines{""};
  std::ifstream text(path);
  for (std::string line; std::getline(text, line);) lines.push_back(line);

  const std::string stem = std::filesystem::path(path).stem().string();
  suite::CaseFile file(registry, path);
  while (auto parsed = file.next()) {
    Workload workload{.call = suite::ready_to_run(*parsed)};
    if (const suite::Expectation expectation = suite::expect(workload.call);
        !expectation.is_valid()) {
      throw std::runtime_error(file.where() + ": the case breaks the rule " +
                               std::string(expectation.rule));
    }
    const auto is_apart = [](const suite::Tensor& each) { return !each.is_view() && !each.alias; };
    if (workload.call.schema->is_in_place ||
        !std::ranges::all_of(workload.call.tensors, is_apart)) {
      throw std::runtime_error(file.where() +
                               ": views, shared storage and calls in place are not timed");
    }
    const size_t bytes = out_bytes(workload.call);
    if (bytes == 0) {
      throw std::runtime_error(file.where() +
                               ": the case moves no data, so there is nothing to time");
    }
    const auto line = static_cast<size_t>(file.position().line);
    workload.name = name_in(lines.at(line - 1));
    if (workload.name.empty()) workload.name = stem + ":" + std::to_string(line);
    const std::string op(workload.call.schema->name);
    workload.group = op == "permute_copy" || op == "repeat" ? suite::concat(stem, "/", op) : stem;
    if (yardstick_bytes(workload.call) < kTinyBytes) workload.group = "tiny";
    workloads.push_back(std::move(workload));
  }
}

}  // namespace

std::vector<Workload> read_workloads(const std::vector<std::string>& paths,
                                     const suite::Registry& registry) {
  std::vector<Workload> workloads;
  for (const std::string& path : suite::find_case_files(paths))
    read_file(path, registry, workloads);
  return workloads;
}

size_t out_bytes(const suite::Case& call) {
  size_t bytes = 0;
  for (const suite::Tensor& out : call.outs()) {
    bytes += static_cast<size_t>(out.numel() * suite::element_bytes(out.dtype));
  }
  return bytes;
}

size_t yardstick_bytes(const suite::Case& call) {
  if (!call.spec->computes || call.spec->varies) return out_bytes(call);
  size_t bytes = 0;
  for (const suite::Tensor& each : call.tensors)
    bytes += static_cast<size_t>(each.numel() * suite::element_bytes(each.dtype));
  return bytes / 2;
}

}  // namespace stridewise::bench
