// The verbs that print cases, and what the specs expect of them: explain and generate.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/executorch.h"
#include "ci/command/cli/expected_values.h"
#include "ci/command/cli/given_arguments.h"
#include "ci/command/gate/progress.h"
#include "ci/command/gate/wording.h"
#include "ci/command/model/contents.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/spec/sources.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

constexpr std::array<std::string_view, 3> kVerdictNames{"accept", "refuse", "either"};
constexpr int64_t kElementsShown = 24;

using Bounds = std::vector<std::vector<BoundText>>;

// The sources are written apart from the rest, since a JSON value for each would take gigabytes.
void explain_as_json(const Case& typed, const Case& call, const Expectation& expectation,
                     std::optional<int64_t> pass) {
  nlohmann::ordered_json head{{"case", to_text(typed)},
                              {"expect", kVerdictNames[static_cast<size_t>(expectation.verdict)]}};
  if (!expectation.rule.empty()) head["rule"] = expectation.rule;
  const bool has_values = pass || (expectation.is_valid() && has_all_values(call));
  Contents inputs;
  if (has_values) fill_inputs(call, static_cast<int>(pass.value_or(0)), inputs);
  if (pass) head["arguments"] = given_arguments(call, inputs);
  std::string text = head.dump();
  if (expectation.is_valid()) {
    text.back() = ',';
    text += "\"outs\":[";
    const auto bounds = has_values && call.spec->computes
                            ? bounds_of(call, expectation, inputs, INT64_MAX)
                            : Bounds();
    int64_t number = 0;
    for (const Result& result : expectation.results) {
      text += concat(text.ends_with('[') ? "" : ",", "{\"sizes\":", result.narrow_sizes());
      if (result.source) text += concat(",\"sources\":", numbered_sources(call, result));
      if (has_values) {
        const Dtype dtype = call.tensors[call.result_tensor(number)].dtype;
        const auto ends = [&](std::string BoundText::* end) {
          if (!call.spec->computes || result.source)
            return values_as_json(result, dtype, call, expectation, inputs,
                                  end == &BoundText::high);
          std::string list;
          for (const BoundText& each : bounds[number])
            list += concat(list.empty() ? "" : ",", each.*end);
          return concat("[", list, "]");
        };
        text += fmt::format(R"(,"dtype":"{}","low":{},"high":{})", dtype_name(dtype),
                            ends(&BoundText::low), ends(&BoundText::high));
      }
      ++number;
      text += '}';
    }
    text += "]}";
  }
  fmt::print("{}\n", text);
}

void explain_result(const Case& call, const Result& result, int64_t out,
                    std::span<const BoundText> bounds) {
  const std::string name = call.tensor_name(out);
  const Ints sizes = result.narrow_sizes();
  fmt::print("  {} is {}{}\n", name, concat(dtype_name(call.tensors[out].dtype), sizes),
             result.source || call.spec->computes ? "" : ", with no data written");
  const int64_t count = result.source || !bounds.empty() ? wrapped(product(sizes)) : 0;
  for (int64_t position = 0; position < std::min(count, kElementsShown); ++position) {
    const Index at = Index::at_position(position, sizes);
    const Element from = result.source ? result.source(at) : Element();
    fmt::print(
        "    {} = {}\n", concat(name, at.to_ints()),
        !result.source ? bounds[position].words
        : from.tensor == nullptr
            ? "the fill value"
            : concat(call.tensor_name(from.tensor - call.tensors.data()), from.at.to_ints()));
  }
  if (count > kElementsShown) fmt::print("    and {} more\n", count - kElementsShown);
}

void explain_as_text(const Case& call, const Expectation& expectation) {
  fmt::print("{}\n", to_text(call));
  if (expectation.verdict == Verdict::Accept) {
    fmt::print("  must be accepted\n");
  } else if (expectation.rule == kNoMeaning) {
    fmt::print("  {}\n", kNoMeaning.demand);
  } else {
    fmt::print("  {} be refused by the rule {}: {}\n", expectation.is_valid() ? "may" : "must",
               expectation.rule, demand_of(*call.spec, expectation.rule));
  }
  if (!expectation.is_valid()) return;
  Bounds bounds(expectation.results.size());
  if (call.spec->computes) {
    Contents inputs;
    fill_inputs(call, 0, inputs);
    bounds = bounds_of(call, expectation, inputs, kElementsShown);
  }
  for (int64_t number = 0; number < std::ssize(bounds); ++number)
    explain_result(call, expectation.results[number], call.result_tensor(number), bounds[number]);
}

}  // namespace

int explain_command(const Request& request) {
  int64_t count = 0;
  request.for_each_case([&](const Case& typed) {
    ++count;
    // A refusal is explained without touching any element, so its size is no matter.
    const Case call = ready_to_run(typed, expect(typed).is_valid() || request.contents_pass
                                              ? Wide{request.max_case_mib} << 20
                                              : kVast << 16);
    const Expectation expectation = expect(call);
    if (request.json) {
      explain_as_json(typed, call, expectation, request.contents_pass);
    } else {
      explain_as_text(call, expectation);
    }
  });
  if (count == 0) tell("there was no case to explain\n");
  return count == 0 ? 3 : 0;
}

namespace {

int print_model(const Request& request) {
  const Model model = model_named_by(request, request.seed.value_or(0));
  const std::vector<const Spec*> specs = request.specs_or_all();
  fmt::print("# The model needs each of these accepted, so replay them with --unrestricted.\n");
  for (const ModelCall& each : model.calls) {
    if (!contains(specs, each.call.spec)) continue;
    fmt::print("{}  # {}{}\n", to_text(with_ordinary_contents(each.call, 0)), each.place,
               each.times > 1 ? concat(", and ", each.times - 1, " more") : "");
  }
  for (const Unjudged& each : model.unjudged)
    fmt::print("# not here: {} of {}, since {}\n", count_of(each.calls, "call"),
               printable(each.name), each.why);
  return 0;
}

}  // namespace

int generate_command(const Request& request) {
  if (!request.model.empty()) return print_model(request);
  std::vector<const Spec*> specs = request.specs_or_all();
  if (request.specs().empty())
    std::erase_if(specs, [](const Spec* spec) { return !has_own_harness(*spec); });
  const uint64_t seed = request.seed_or_random();
  if (!request.seed) tell("seed {}\n", seed);
  SeededChoices choices(seed);
  DrawOptions options;
  if (!request.views)
    options.promises &= ~uint32_t{STRIDEWISE_TAKES_STRIDES | STRIDEWISE_TAKES_ANY_BOOL};
  for (int64_t printed = 0; printed < request.count;) {
    const Case call = draw_case(*specs[printed % std::ssize(specs)], choices, options);
    const Expectation expectation = expect(call);
    if (request.valid_only && (!expectation.is_valid() || expectation.rule == kNoMeaning)) continue;
    fmt::print("{}\n", to_text(call));
    ++printed;
  }
  return 0;
}

}  // namespace stridewise::suite
