#include "oracles/judge/judge.h"

#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/output_mask.h"
#include "oracles/target/byte_ranges.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

// A stride matters only where there is a step to take.
bool strides_agree(const Ints& sizes, const Ints& expected, std::span<const int64_t> actual) {
  if (contains(sizes, 0)) return true;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] > 1 && expected[dim] != actual[dim]) return false;
  }
  return true;
}

Failure stray_write(std::string_view bound, const std::string& place) {
  return {.kind = Kind::SideEffect,
          .message = concat("wrote outside ", bound, ", at ", place),
          .family = Kind::MemoryError,
          .effect = concat("writes outside ", bound),
          .site = {.says = std::string(kWriteSays)}};
}

// The questions that are asked of a call that came to an answer.
struct Checks {
  const Case& call;
  const Expectation& expectation;
  const Contract& contract;
  const Contents& inputs;
  const Observation& seen;

  bool returns_results() const {
    return contract.promises(STRIDEWISE_RETURNS_RESULTS) && !call.schema->is_in_place;
  }

  std::optional<Failure> answer(Outcome::Answer given) const {
    if (given == Outcome::Accepted && expectation.verdict == Verdict::Refuse &&
        !contract.may_accept(expectation)) {
      return Failure{Kind::AcceptedInvalid,
                     concat("accepted a call that breaks ", expectation.rule,
                            ", which demands that ", demand_of(*call.spec, expectation.rule))};
    }
    const bool declines =
        given == Outcome::Refused || (given == Outcome::Unsupported && contract.must_take(call));
    if (!declines || expectation.verdict != Verdict::Accept || contract.may_refuse(call)) {
      return std::nullopt;
    }
    if (seen.death) {
      const std::string last_line = seen.death->log.substr(seen.death->log.rfind('\n') + 1);
      return Failure{.kind = Kind::RefusedValid,
                     .message = concat("refused a valid call, by aborting",
                                       last_line.empty() ? "" : ": ", last_line),
                     .stack = seen.death->stack,
                     .log = seen.death->log,
                     .site = seen.death->site};
    }
    const std::string why = printable(seen.message);
    return Failure{.kind = Kind::RefusedValid,
                   .message = concat("refused a valid call", why.empty() ? "" : ", saying: ", why),
                   .log = printable(seen.log, true),
                   .site = site_in(why)};
  }

  std::optional<Failure> shapes() const {
    if (seen.outs.size() != expectation.results.size()) {
      return Failure{.kind = Kind::WrongShape,
                     .message = concat("returned ", seen.outs.size(), " results, expected ",
                                       expectation.results.size()),
                     .effect = "returns a wrong number of results"};
    }
    for (int64_t i = 0; i < std::ssize(seen.outs) && !call.schema->is_in_place; ++i) {
      const Observation::Out& out = seen.outs[i];
      const Tensor& given = call.outs()[i];
      if (!is_asked_for(call, i) && !returns_results() && out.dtype == given.dtype &&
          std::ranges::equal(given.sizes, out.sizes)) {
        continue;
      }
      const auto name = [&] { return call.tensor_name(call.result_tensor(i)); };
      const Ints sizes = expectation.results[i].narrow_sizes();
      if (out.dtype != given.dtype) {
        return Failure{.kind = Kind::WrongShape,
                       .message = concat(name(), " is ", dtype_name(out.dtype), ", expected ",
                                         dtype_name(given.dtype)),
                       .effect = "returns a wrong dtype"};
      }
      if (!std::ranges::equal(sizes, out.sizes)) {
        return Failure{Kind::WrongShape,
                       concat(name(), " has sizes ", out.sizes, ", expected ", sizes)};
      }
      if (expectation.has_data(expectation.results[i]) &&
          std::ssize(out.storage) < product(sizes) * element_bytes(out.dtype)) {
        return Failure{.kind = Kind::WrongShape,
                       .message = concat(name(), " has null data"),
                       .effect = "returns no data"};
      }
      if (returns_results() && !expectation.order) continue;
      const Ints strides = strides_of(sizes, given.order);
      if (!strides_agree(sizes, strides, out.strides)) {
        return Failure{Kind::WrongShape, concat(name(), " has strides ", out.strides,
                                                " at its sizes ", sizes, ", expected ", strides)};
      }
    }
    return std::nullopt;
  }

  std::optional<Failure> arguments() const {
    const MemoryReport& report = seen.memory;
    if (!report.changed_metadata.empty() && report.changed_metadata.front() < call.input_count()) {
      return side_effect("changes the sizes or layout of an input",
                         concat("changed the sizes or layout of ",
                                call.tensor_name(report.changed_metadata.front())));
    }
    if (const auto change = report.changed_input) {
      return side_effect("writes to an input",
                         concat("changed byte ", change->byte, " of its input ",
                                call.tensor_name(change->tensor)));
    }
    if (!report.changed_list) return std::nullopt;
    return side_effect(
        "changes a list that it was given",
        concat("changed its argument ", call.schema->parameters[*report.changed_list].name));
  }

  // The first written byte of an out that is neither an input's nor, if there are results, theirs.
  std::optional<int64_t> written_in(int64_t out, bool has_results) const {
    const int64_t first_out = call.input_count();
    const int64_t number = first_out + out;
    const bool is_alone = !has_placed_out(call);
    Pooled<ByteRange> taken;
    for (int64_t other = is_alone ? number : 0;
         other < (is_alone ? number + 1 : std::ssize(call.tensors)); ++other) {
      const Tensor& tensor = call.tensors[other];
      const Wide bytes = other < first_out ? tensor.capacity_bytes()
                         : has_results     ? product(expectation.results[other - first_out].sizes) *
                                             element_bytes(tensor.dtype)
                                       : 0;
      if (const auto range = range_from(call, number, other, bytes)) taken.push_back(*range);
    }
    const std::span<const std::byte> storage = seen.outs[out].storage;
    return find_outside({0, std::ssize(storage)}, std::move(taken),
                        [&](ByteRange gap) { return find_written_in(storage, gap); });
  }

  // The first changed byte of the storage that is written in place, but for those of its result.
  std::optional<int64_t> changed_in_place(bool has_results) const {
    const Tensor& self = call.tensors[0];
    if (has_results && !self.is_view()) return std::nullopt;
    const int64_t width = element_bytes(self.dtype);
    std::vector<bool> is_result(has_results ? static_cast<size_t>(self.capacity()) : 0);
    Index at(has_results ? self.rank() : 0);
    for (Wide left = has_results ? self.numel() : 0; left > 0; --left, at.advance(self.sizes)) {
      is_result[self.offset_of(at)] = true;
    }
    for (int64_t byte = 0; byte < std::ssize(inputs[0]); ++byte) {
      if (inputs[0][byte] != seen.outs[0].storage[byte] &&
          !(has_results && is_result[byte / width]))
        return byte;
    }
    return std::nullopt;
  }

  // Such as "byte 8 of out".
  std::optional<std::string> place_written(bool has_results) const {
    for (int64_t out = 0; out < std::ssize(seen.outs) && !returns_results(); ++out) {
      const auto byte =
          call.schema->is_in_place ? changed_in_place(has_results) : written_in(out, has_results);
      if (byte) return concat("byte ", *byte, " of ", call.tensor_name(call.result_tensor(out)));
    }
    return std::nullopt;
  }

  std::optional<Failure> refusal() const {
    if (!contract.promises(STRIDEWISE_REFUSAL_KEEPS_OUTS) || returns_results()) return std::nullopt;
    for (const int64_t number : seen.memory.changed_metadata) {
      if (number < call.input_count()) continue;
      return side_effect("resizes an out and then refuses",
                         concat("refused the call, but resized ", call.tensor_name(number), " to ",
                                seen.outs[number - call.input_count()].sizes));
    }
    const std::optional<std::string> place = place_written(false);
    if (!place) return std::nullopt;
    return side_effect("writes to an out and then refuses",
                       "refused the call, but wrote at " + *place);
  }

  // Without results that the spec knows, a call may leave anything in its outs.
  std::optional<Failure> surroundings(bool has_results) const {
    std::optional<std::string> place = has_results ? place_written(true) : std::nullopt;
    if (!place) place = seen.memory.stray_write;
    if (!place) return std::nullopt;
    return stray_write(has_results ? "its result" : "its outs", *place);
  }
};

}  // namespace

Outcome judge(const Case& call, const Expectation& expectation, const Contract& contract,
              const Contents& inputs, const Observation& observation, Comparison& comparison) {
  const std::optional<Failure>& death = observation.death;
  Outcome outcome{.failures = observation.other_failures, .is_costly = death && death->costly};
  if (death && !(contract.promises(STRIDEWISE_ABORT_IS_REFUSAL) && death->effect == kAbortEffect)) {
    outcome.failures.push_back(*death);
    return outcome;
  }
  outcome.answer = death                                          ? Outcome::Refused
                   : observation.answer == STRIDEWISE_ACCEPTED    ? Outcome::Accepted
                   : observation.answer == STRIDEWISE_UNSUPPORTED ? Outcome::Unsupported
                                                                  : Outcome::Refused;
  const auto passes = [&](std::optional<Failure> failure) {
    if (failure) outcome.failures.push_back(std::move(*failure));
    return !failure;
  };
  const Checks checks{call, expectation, contract, inputs, observation};
  const bool has_results = passes(checks.answer(outcome.answer)) &&
                           outcome.answer == Outcome::Accepted && passes(checks.shapes());
  passes(checks.arguments());
  if (outcome.answer == Outcome::Refused) passes(checks.refusal());
  // Writes that miss the result are likely why it is wrong.
  if (passes(checks.surroundings(has_results)) && has_results) {
    passes(comparison.differences(observation, inputs));
  }
  return outcome;
}

}  // namespace stridewise::suite
