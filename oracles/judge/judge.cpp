#include "oracles/judge/judge.h"

#include <cstring>

#include "oracles/case/text.h"
#include "oracles/judge/severity.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/protected_call.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

void erase(std::byte* data, Wide bytes) {
  if (bytes > 0) std::memset(data, static_cast<int>(kPrefill), static_cast<size_t>(bytes));
}

Wide result_bytes(const Result& result, const Tensor& out) {
  return product(result.sizes) * element_bytes(out.dtype);
}

Failure side_effect(const std::string& effect, std::string message) {
  return {.kind = Kind::SideEffect,
          .message = std::move(message),
          .effect = effect,
          .site = {.says = effect}};
}

// Adds a failure unless there is one like it. One with a stack says more than one without.
void add_failure(std::vector<Failure>& failures, Failure failure) {
  const auto like = std::ranges::find_if(failures, [&](const Failure& each) {
    return each.variant == failure.variant && each.is_like(failure);
  });
  if (like == failures.end()) {
    failures.push_back(std::move(failure));
  } else if (is_fatal(failure.kind)) {
    *like = std::move(failure);
  }
}

void put_worst_first(std::vector<Failure>& failures, bool valid) {
  std::ranges::sort(failures, {}, [=](const Failure& each) {
    return std::tuple(!each.costly, severity_of(each.family, valid),
                      each.family != Kind::MemoryError, each.family, each.variant,
                      std::string_view(each.message));
  });
}

bool overlaps_an_input(const Case& call, int64_t out) {
  const Address own = address_of(call, out);
  if (own.root >= call.input_count()) return false;
  return own.offset_bytes < call.tensors[own.root].capacity_bytes() &&
         own.offset_bytes + call.tensors[out].capacity_bytes() > 0;
}

// A stride matters only where there is a step to take.
bool strides_agree(const Ints& sizes, const Ints& expected, std::span<const int64_t> actual) {
  if (contains(sizes, 0)) return true;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] > 1 && expected[dim] != actual[dim]) return false;
  }
  return true;
}

}  // namespace

Outcome Judge::judge(const Case& call, const Expectation& expectation,
                     std::span<const Setting> settings) {
  comparison_prepared_ = false;
  Outcome outcome;
  // A call that is refused, or whose results are empty, shows nothing more with other contents.
  const bool moves_data =
      expectation.is_valid() && std::ranges::any_of(expectation.results, [](auto& result) {
        return result.source && product(result.sizes) > 0;
      });
  const int passes = moves_data ? fill_passes(call) : 1;
  for (int pass = 0; pass < passes && (pass == 0 || outcome.answer == Outcome::Accepted); ++pass) {
    fill_inputs(call, pass, inputs_);
    for (const Setting setting : settings) {
      const auto rules_out = [&](const Failure& each) {
        return each.costly || (each.variant == setting.variant && is_fatal(each.kind));
      };
      if (std::ranges::any_of(outcome.failures, rules_out)) continue;
      Outcome latest = run_once({call, expectation, inputs_, nullptr}, setting);
      for (Failure& failure : latest.failures) {
        record_scene(call, pass, failure.scene);
        add_failure(outcome.failures, std::move(failure));
      }
      outcome.answer = std::min(outcome.answer, latest.answer);
    }
  }
  put_worst_first(outcome.failures, expectation.is_valid());
  return outcome;
}

Outcome Judge::judge_supplied(const Case& call, const Expectation& expectation, Setting setting,
                              const Contents& inputs, Contents& results) {
  comparison_prepared_ = false;
  results.clear();
  return run_once({call, expectation, inputs, &results}, setting);
}

void Judge::record_scene(const Case& call, int pass, Scene& scene) const {
  scene.pass = pass;
  scene.read_padding_bytes = contract_.declaration().read_padding_bytes;
  for (int64_t tensor = 0; tensor < std::ssize(call.tensors); ++tensor) {
    const auto address = reinterpret_cast<uintptr_t>(memory_.data(tensor));
    scene.addresses.push_back(static_cast<int64_t>(address % kAlignmentBytes));
  }
}

Outcome Judge::run_once(const Run& run, Setting setting) {
  memory_.place(run.call, setting.placement, contract_.declaration().read_padding_bytes);
  for (int64_t input = 0; input < std::ssize(run.inputs); ++input) {
    std::ranges::copy(run.inputs[input], memory_.data(input));
  }
  StridewiseCall& boxed = boxed_.box(run.call, memory_, setting.variant);

  memory_.seal();
  boxed_.set_sealed(true);
  if (options_.observer != nullptr) options_.observer->entering(setting.variant);
  const FloatMode own_mode = FloatMode::current();
  if (options_.target_mode) options_.target_mode->apply();
  auto returned = protected_call(target_, boxed, memory_);
  const bool changed_mode = own_mode.restore();
  const bool came_back = std::holds_alternative<StridewiseAnswer>(returned);
  if (options_.observer != nullptr) {
    options_.observer->left(
        boxed, came_back ? std::optional(std::get<StridewiseAnswer>(returned)) : std::nullopt);
  }
  boxed_.set_sealed(false);
  memory_.unseal();

  Outcome outcome;
  if (came_back) {
    const StridewiseAnswer answer = std::get<StridewiseAnswer>(returned);
    outcome.answer = answer == STRIDEWISE_ACCEPTED      ? Outcome::Accepted
                     : answer == STRIDEWISE_UNSUPPORTED ? Outcome::Unsupported
                                                        : Outcome::Refused;
    outcome.failures = check_return(run, outcome.answer, boxed);
    if (changed_mode) {
      outcome.failures.push_back(side_effect(
          "changes the floating-point mode",
          concat(options_.target_mode
                     ? "changed the floating-point mode when it was loaded, as -ffast-math does"
                     : "left the floating-point mode changed",
                 ": its rounding, flush-to-zero or traps")));
    }
  } else {
    outcome.failures.push_back(std::get<Failure>(std::move(returned)));
    outcome.failures.back().costly |= options_.cut_off_call_is_costly;
  }
  for (Failure& failure : outcome.failures) failure.variant = setting.variant;
  return outcome;
}

std::vector<Failure> Judge::check_return(const Run& run, Outcome::Answer answer,
                                         const StridewiseCall& boxed) {
  std::vector<Failure> failures;
  const auto note = [&](std::optional<Failure> failure) {
    if (failure) failures.push_back(std::move(*failure));
  };
  note(check_answer(run, answer, boxed));
  bool has_results = answer == Outcome::Accepted && failures.empty();
  if (has_results) note(check_results(run));
  has_results = has_results && (failures.empty() || failures.back().kind != Kind::WrongShape);
  note(check_inputs(run));
  if (answer == Outcome::Refused) note(check_refusal(run));
  if (std::optional<Failure> stray = check_surroundings(run, has_results)) {
    // Writes that miss the result are likely why it is wrong.
    std::erase_if(failures, [](const Failure& each) { return each.kind == Kind::WrongValues; });
    failures.push_back(std::move(*stray));
  }
  return failures;
}

std::optional<Failure> Judge::check_answer(const Run& run, Outcome::Answer answer,
                                           const StridewiseCall& boxed) const {
  const Expectation& expectation = run.expectation;
  if (answer == Outcome::Accepted && expectation.verdict == Verdict::Refuse &&
      !contract_.may_accept(expectation)) {
    return Failure{Kind::AcceptedInvalid,
                   concat("accepted a call that breaks ", expectation.rule, ", which demands that ",
                          demand_of(*run.call.spec, expectation.rule))};
  }
  if (answer == Outcome::Refused && expectation.verdict == Verdict::Accept &&
      !contract_.may_refuse(run.call)) {
    const std::string_view why(boxed.message, strnlen(boxed.message, sizeof boxed.message));
    return Failure{
        .kind = Kind::RefusedValid,
        .message = concat("refused a valid call", why.empty() ? "" : ", saying: ", printable(why)),
        .site = site_in(printable(why))};
  }
  return std::nullopt;
}

std::optional<Failure> Judge::check_inputs(const Run& run) const {
  for (int64_t input = 0; input < std::ssize(run.inputs); ++input) {
    if (boxed_.metadata_changed(input)) {
      return side_effect("changes the sizes or layout of an input",
                         concat("changed the sizes or layout of ", run.call.tensor_name(input)));
    }
    const Bytes& before = run.inputs[input];
    const std::byte* after = memory_.data(input);
    if (before.empty() || std::memcmp(before.data(), after, before.size()) == 0) continue;
    const std::byte* changed = std::mismatch(before.begin(), before.end(), after).second;
    return side_effect("writes to an input", concat("changed byte ", changed - after,
                                                    " of its input ", run.call.tensor_name(input)));
  }
  for (size_t position = 0; position < run.call.arguments.size(); ++position) {
    const Ints& list = run.call.arguments[position].ints;
    if (!std::equal(list.begin(), list.end(), memory_.ints(position))) {
      return side_effect("changes a list that it was given",
                         concat("changed its argument ", run.call.spec->parameters[position].name));
    }
  }
  return std::nullopt;
}

std::optional<Failure> Judge::check_results(const Run& run) {
  int64_t out = run.call.input_count();
  for (const Result& result : run.expectation.results) {
    const Ints sizes = result.narrow_sizes();
    if (!std::ranges::equal(sizes, boxed_.sizes(out))) {
      return Failure{Kind::WrongShape, concat(run.call.tensor_name(out), " has sizes ",
                                              boxed_.sizes(out), ", expected ", sizes)};
    }
    const Ints strides = strides_of(sizes, run.call.tensors[out].order);
    if (!strides_agree(sizes, strides, boxed_.strides(out))) {
      return Failure{Kind::WrongShape,
                     concat(run.call.tensor_name(out), " has strides ", boxed_.strides(out),
                            " at its sizes ", sizes, ", expected ", strides)};
    }
    ++out;
  }
  if (!comparison_prepared_) {
    comparison_.prepare(run.call, run.expectation);
    comparison_prepared_ = true;
  }
  return comparison_.differences(memory_, run.inputs);
}

std::optional<Failure> Judge::check_refusal(const Run& run) const {
  if (!contract_.promises(STRIDEWISE_REFUSAL_KEEPS_OUTS)) return std::nullopt;
  for (int64_t out = run.call.input_count(); out < std::ssize(run.call.tensors); ++out) {
    if (boxed_.metadata_changed(out)) {
      return side_effect("resizes an out and then refuses",
                         concat("refused the call, but resized ", run.call.tensor_name(out), " to ",
                                boxed_.sizes(out)));
    }
    const Tensor& tensor = run.call.tensors[out];
    if (overlaps_an_input(run.call, out)) continue;  // check_inputs() sees to those bytes
    const std::byte* data = memory_.data(out);
    if (const std::byte* written = find_written({data, data + wrapped(tensor.capacity_bytes())})) {
      return side_effect("writes to an out and then refuses",
                         concat("refused the call, but wrote at byte ", written - data, " of ",
                                run.call.tensor_name(out)));
    }
  }
  return std::nullopt;
}

// Erases all that the call could leave behind without a stray write: its results if it has any that
// the spec knows, and otherwise its outs whole. Whatever remains, it should not have written.
std::optional<Failure> Judge::check_surroundings(const Run& run, bool has_results) {
  const int64_t inputs = run.call.input_count();
  for (int64_t number = 0; number < std::ssize(run.call.tensors); ++number) {
    const Tensor& tensor = run.call.tensors[number];
    std::byte* data = memory_.data(number);
    Wide bytes = tensor.capacity_bytes();
    if (number >= inputs && has_results) {
      bytes = result_bytes(run.expectation.results[number - inputs], tensor);
      if (run.results != nullptr) run.results->emplace_back(data, data + wrapped(bytes));
    }
    erase(data, bytes);
  }
  const std::byte* written = memory_.find_written();
  if (written == nullptr) return std::nullopt;
  const std::string_view bound = has_results ? "its result" : "its outs";
  return Failure{.kind = Kind::SideEffect,
                 .message = concat("wrote outside ", bound, ", at ",
                                   memory_.describe(written).value_or("a fence")),
                 .family = Kind::MemoryError,
                 .effect = concat("writes outside ", bound),
                 .site = {.says = std::string(kWriteSays)}};
}

std::vector<Setting> every_setting(const Contract& contract, const Case& call,
                                   std::optional<size_t> only_variant) {
  if (only_variant) return {{*only_variant, Placement::AtEnd}, {*only_variant, Placement::AtStart}};
  constexpr Wide kLargeBytes = 1 << 20;
  const size_t variants = contract.declaration().variants.size();
  const bool alternate = call.bytes() > kLargeBytes && variants > 1;
  std::vector<Setting> settings;
  for (size_t variant = 0; variant < variants; ++variant) {
    if (!alternate || variant % 2 == 0) settings.push_back({variant, Placement::AtEnd});
    if (!alternate || variant % 2 == 1) settings.push_back({variant, Placement::AtStart});
  }
  return settings;
}

Setting one_setting(const Contract& contract, uint64_t hash) {
  // Reads and writes run off the end far more often than off the start.
  return {static_cast<size_t>(hash / 4 % contract.declaration().variants.size()),
          hash % 4 == 0 ? Placement::AtStart : Placement::AtEnd};
}

}  // namespace stridewise::suite
