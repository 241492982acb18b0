#include "properties/laws/trial.h"

#include "oracles/case/print.h"
#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

enum class Direction { ToStorage, ToLogical };

Bytes reordered(const Bytes& bytes, const Ints& sizes, const Tensor& tensor, Direction direction) {
  if (is_contiguous(tensor.order)) return bytes;
  const int64_t width = element_bytes(tensor.dtype);
  Bytes result(bytes.size());
  Index at(std::ssize(sizes));
  for (int64_t logical = 0; logical < std::ssize(bytes); logical += width, at.advance(sizes)) {
    const int64_t stored = at.offset_in(sizes, tensor.order) * width;
    const auto [from, to] =
        direction == Direction::ToStorage ? std::pair(logical, stored) : std::pair(stored, logical);
    for (int64_t i = 0; i < width; ++i) result[to + i] = bytes[from + i];
  }
  return result;
}

std::vector<Ints> sizes_of(const auto& list) {
  std::vector<Ints> sizes;
  sizes.reserve(list.size());
  for (const auto& each : list) sizes.push_back(each.sizes);
  return sizes;
}

}  // namespace

Trial::Trial(const Spec& spec, Choices& choices, Subject& subject)
    : spec_(spec), choices_(choices), subject_(subject), draw_(spec, choices, options()) {}

Value Trial::value() { return value(draw_.sizes(draw_.rank())); }

Value Trial::value(Ints sizes) {
  Case holder = call_of(subject_.contract().registry().named("permute_copy"));
  holder.set_tensors("self", {Tensor::of(draw_.dtype(), std::move(sizes))});
  if (!is_drawable(holder)) throw LawDoesNotApply{};
  return inputs_of(holder).front();
}

Values Trial::inputs_of(const Case& call) {
  Contents contents;
  fill_inputs(call, 0, contents);
  Values values;
  for (const Tensor& input : call.inputs()) {
    values.push_back(
        {input.dtype, input.sizes,
         reordered(contents[values.size()], input.sizes, input, Direction::ToLogical)});
  }
  return values;
}

Values Trial::run(Draw& draw, const Values& inputs) {
  Case& call = draw.call();
  for (size_t i = 0; i < inputs.size(); ++i) call.tensors[i].dtype = inputs[i].dtype;
  draw_outs(draw, call);
  for (Tensor& out : call.outs()) out.dtype = inputs.front().dtype;
  const Expectation expectation = expect(call);
  if (!expectation.is_valid() || !is_drawable(call)) throw LawDoesNotApply{};

  Contents stored;
  for (size_t i = 0; i < inputs.size(); ++i) {
    stored.push_back(
        reordered(inputs[i].bytes, inputs[i].sizes, call.tensors[i], Direction::ToStorage));
  }
  Contents results;
  if (!subject_.judge(call, stored, results)) throw LawDoesNotApply{};

  Values values;
  for (const Tensor& out : call.outs()) {
    const Ints sizes = expectation.results[values.size()].narrow_sizes();
    values.push_back(
        {out.dtype, sizes, reordered(results[values.size()], sizes, out, Direction::ToLogical)});
  }
  calls_.push_back(std::move(call));
  return values;
}

Values Trial::call_for_list(std::string_view name, std::initializer_list<Operand> operands) {
  Draw draw(subject_.contract().registry().named(name), choices_, options());
  Values inputs;
  for (const auto& [parameter, operand] : operands) {
    if (const auto* integer = std::get_if<int64_t>(&operand)) {
      draw.set(parameter, *integer);
    } else if (const auto* ints = std::get_if<Ints>(&operand)) {
      draw.set(parameter, *ints);
    } else {
      const auto* one = std::get_if<Value>(&operand);
      const Values list = one != nullptr ? Values{*one} : std::get<Values>(operand);
      draw.tensors(parameter, sizes_of(list));
      inputs.insert(inputs.end(), list.begin(), list.end());
    }
  }
  if (inputs.empty()) throw LawDoesNotApply{};
  return run(draw, inputs);
}

Value Trial::call(std::string_view name, std::initializer_list<Operand> operands) {
  return call_for_list(name, operands).front();
}

Values Trial::call_like(const Case& model, const Values& inputs) {
  Draw draw(*model.spec, choices_, options());
  draw.call() = model;
  draw.call().set_outs({});
  for (Tensor& input : draw.call().inputs()) input.order = draw.order(input.rank());
  return run(draw, inputs);
}

void Trial::require(bool holds) const {
  if (holds) return;
  std::string message = "these calls each match their spec, and together break the law:";
  for (const Case& call : calls_) message += "\n  " + to_text(call);
  throw LawBroken(message);
}

}  // namespace stridewise::suite
