#include "ci/command/model/trace.h"

#include <forward_list>

#include "ci/command/model/contents.h"
#include "ci/command/model/folding.h"
#include "ci/command/model/kernel_call.h"
#include "ci/command/model/primitives.h"
#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// No machine could hold the tensors of a larger call, and a spec may look at their contents.
constexpr Wide kMostTracedBytes = Wide{16} << 30;

bool is_view(const Instruction& instruction) {
  return instruction.name.starts_with("executorch_prim::et_view");
}

// Whether a call is valid may depend on masks or counts that the model computes. If drawn ones make
// it invalid, this gives it ones or zeros. Returns whether it had to.
bool settle_counts(Case& call) {
  const auto is_open = [&](const Tensor& input) {
    return !input.has_contents() && input.numel() > 0 &&
           (input.dtype == Dtype::Bool || is_integer(input.dtype));
  };
  const auto is_valid = [](const Case& tried) {
    return expect(with_ordinary_contents(tried, 0)).is_valid();
  };
  if (std::ranges::none_of(call.inputs(), is_open) || is_valid(call)) return false;
  for (const int64_t value : {1, 0}) {
    Case tried = call;
    for (Tensor& input : tried.inputs()) {
      if (is_open(input)) input.values = {value};
    }
    if (is_valid(tried)) return call = std::move(tried), true;
  }
  return call.schema->base == "repeat_interleave";  // its counts must add up to output_size
}

class Tracer {
 public:
  Tracer(const Method& method, const Resizing& resizing, const Registry& registry)
      : method_(method),
        registry_(registry),
        values_(method.values),
        is_written_(values_.size()),
        is_guess_(values_.size()) {
    for (const int64_t slot : method.inputs) is_written_[slot] = true;
    for (const auto& [slot, sizes] : resizing) {
      Ints& own = values_[slot].tensor.sizes;
      for (size_t dim = 0; dim < own.size(); ++dim) {
        if (own[dim] != sizes[dim]) new_sizes_[own[dim]] = sizes[dim];
      }
      own = sizes;
    }
  }

  std::optional<TracedCall> follow(const Instruction& instruction) {
    if (instruction.kind == Instruction::Move) {
      const int64_t from = instruction.slots[0];
      values_[instruction.slots[1]] = values_[from];
      mark(instruction.slots[1], is_guess_[from]);
    }
    if (instruction.kind == Instruction::Delegate)
      return pass_over(instruction, "a delegate runs it");
    if (instruction.kind != Instruction::Kernel) return std::nullopt;
    if (is_primitive(instruction.name)) {
      const bool is_followed = follow_primitive(instruction);
      if (!is_followed && is_view(instruction) && !has_guess(instruction))
        return pass_over(instruction, "the sizes of the view do not fit its source", true);
      if (!is_followed && !instruction.slots.empty()) guess(instruction.slots.back());
      return TracedCall{.why_not = "it is the runtime's own bookkeeping, and no kernel"};
    }
    const Spec* spec = registry_.find(instruction.name);
    if (spec == nullptr) return pass_over(instruction, "the operator has no spec");
    return follow_kernel(*spec, instruction);
  }

 private:
  void mark(int64_t slot, bool is_guess) {
    is_written_[slot] = true;
    is_guess_[slot] = is_guess;
  }

  bool has_guess(const Instruction& instruction) const {
    const auto is_guess = [&](int64_t slot) { return slot >= 0 && is_guess_[slot]; };
    return std::ranges::any_of(instruction.slots, [&](int64_t slot) {
      return is_guess(slot) || std::ranges::any_of(values_[slot].items, is_guess);
    });
  }

  // A size that had an input's bound likely has that input's size. A number stays as the file has
  // it.
  void guess(int64_t slot) {
    ProgramValue& value = values_[slot];
    if (is_written_[slot] || !value.constant.empty()) return;
    const bool is_dynamic = value.kind == ProgramValue::IsTensor && value.tensor.dynamic;
    for (int64_t& size : value.tensor.sizes) {
      if (is_dynamic && new_sizes_.contains(size)) size = new_sizes_.at(size);
    }
    mark(slot, is_dynamic || value.kind == ProgramValue::Plain);
  }

  TracedCall pass_over(const Instruction& instruction, std::string why, bool is_broken = false) {
    const auto guess_if_tensor = [&](int64_t slot) {
      if (slot >= 0 && values_[slot].kind == ProgramValue::IsTensor) guess(slot);
    };
    for (const int64_t slot : instruction.slots) {
      guess_if_tensor(slot);
      std::ranges::for_each(values_[slot].items, guess_if_tensor);
    }
    return {.why_not = std::move(why), .is_broken = is_broken};
  }

  // The last slot takes the result.
  bool follow_primitive(const Instruction& instruction) {
    const Ints& slots = instruction.slots;
    if (slots.size() < 2) return false;
    const ProgramValue& first = values_[slots[0]];
    const ProgramValue& second = values_[slots[std::min<size_t>(1, slots.size() - 2)]];
    const Tensor& tensor = first.tensor;
    ProgramValue result;
    if (instruction.name.starts_with("aten::sym_size")) {
      const std::optional<int64_t> dim = wrap(second.plain.integer, tensor.rank());
      if (!dim) return false;
      result.plain = Argument::of_int(tensor.sizes[*dim]);
    } else if (instruction.name.starts_with("aten::sym_numel")) {
      result.plain = Argument::of_int(wrapped(tensor.numel()));
    } else if (is_view(instruction)) {
      result = values_[slots.back()];
      if (!view_as(result.tensor, tensor, ints_in(second, values_))) return false;
    } else if (const auto number = primitive_result(instruction.name, first.plain, second.plain)) {
      result.plain = *number;
    } else {
      return false;
    }
    const bool is_guess = has_guess(instruction);
    values_[slots.back()] = std::move(result);
    mark(slots.back(), is_guess);
    return true;
  }

  static bool view_as(Tensor& view, const Tensor& source, std::optional<Ints> sizes) {
    if (!sizes || std::ssize(*sizes) != view.rank()) return false;
    if (const auto open = std::ranges::find(*sizes, -1); open != sizes->end()) {
      *open = 1;
      if (any_negative(*sizes) || product(*sizes) == 0) return false;
      *open = wrapped(source.numel() / product(*sizes));
    }
    if (any_negative(*sizes) || product(*sizes) != source.numel() || source.numel() > view.numel())
      return false;
    view.sizes = std::move(*sizes);
    return true;
  }

  TracedCall follow_kernel(const Spec& spec, const Instruction& instruction) {
    std::optional<KernelCall> made = kernel_call(spec, instruction, values_, method_.values);
    if (!made)
      return pass_over(instruction, "its arguments do not fit the operator's schema", true);
    if (any_tensor(made->call, [](auto& t) { return category(t.dtype) == Category::Unknown; }))
      return pass_over(instruction, "the suite lacks one of its dtypes");
    if (made->call.bytes() > kMostTracedBytes)
      return pass_over(instruction, "its tensors take over 16 GiB", true);

    const bool is_guess = has_guess(instruction);
    const bool has_open_counts = settle_counts(made->call);
    const Case filled = with_ordinary_contents(made->call, 0);
    const Expectation expectation = expect(filled);
    if (expectation.rule == kNoMeaning)
      return pass_over(instruction, "the suite has no bound for such a call");
    if (!expectation.is_valid()) {
      if (is_guess || has_open_counts)
        return pass_over(instruction, "its sizes or arguments are known only as it runs");
      return pass_over(instruction,
                       concat("it breaks ", expectation.rule, ", which demands that ",
                              demand_of(spec, expectation.rule)),
                       true);
    }
    for (size_t out = 0; out < made->out_slots.size(); ++out) {
      ProgramValue& value = values_[made->out_slots[out]];
      value = method_.values[made->out_slots[out]];
      value.tensor.sizes = expectation.results[out].narrow_sizes();
      value.constant = folded_.emplace_front(folded(made->call, expectation, out));
      mark(made->out_slots[out], is_guess && value.tensor.dynamic);
    }
    return {.call = std::move(made->call)};
  }

  const Method& method_;
  const Registry& registry_;
  std::vector<ProgramValue> values_;
  std::forward_list<Bytes> folded_;
  std::vector<bool> is_written_;
  std::vector<bool> is_guess_;  // it comes from what cannot be followed, such as a delegate
  std::map<int64_t, int64_t> new_sizes_;  // by the bounds of the inputs that were resized
};

}  // namespace

std::vector<TracedCall> trace(const Method& method, const Resizing& resizing,
                              const Registry& registry) {
  Tracer tracer(method, resizing, registry);
  std::vector<TracedCall> calls;
  for (int64_t number = 0; number < std::ssize(method.instructions); ++number) {
    if (std::optional<TracedCall> call = tracer.follow(method.instructions[number])) {
      call->instruction = number;
      calls.push_back(std::move(*call));
    }
  }
  return calls;
}

}  // namespace stridewise::suite
