#include "oracles/specs/composed/draws.h"

#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/composed/interpreter.h"

namespace stridewise::suite::specs::composed {
namespace {

// A call may cost so many elements for each that the draws give a result room for.
constexpr Wide kCostPerElement = 8;

// Steps that split or reshape may need more of a size than its shape says.
constexpr int64_t kMultiples[] = {1, 2, 4, 8, 12, 16, 32, 64, 128};

bool is_open_size(const Slot& slot) { return slot.is_size && slot.choices.empty(); }

int64_t within_range(const Slot& slot, int64_t size) {
  return size < slot.least ? slot.least
                           : slot.least + (size - slot.least) % (slot.most - slot.least + 1);
}

class CallDraw {
 public:
  CallDraw(const Definition& definition, const Registry& registry, Draw& draw)
      : definition_(definition),
        registry_(registry),
        draw_(draw),
        named_{.values = Ints(definition.slots.size())} {}

  void run() {
    draw_.enumerate_two_orders();
    draw_open_sizes();
    draw_listed_values();
    while (exceeds_cost() && halve_largest()) {
    }
    const NamedSizes drawn = named_;
    for (const int64_t multiple : kMultiples) {
      for (const int64_t slot : open_) {
        named_.values[slot] = (drawn.values[slot] + multiple - 1) / multiple * multiple;
      }
      if (cost()) return give_arguments();
    }
    named_ = drawn;
    give_arguments();
  }

 private:
  void draw_open_sizes() {
    const TensorForm& first = *definition_.slots.front().form;
    const bool has_leading = std::ranges::any_of(
        definition_.slots, [](const Slot& slot) { return slot.form && slot.form->has_leading; });
    const int64_t leading = first.has_leading ? draw_.rank() - std::ssize(first.sizes)
                            : has_leading     ? draw_.between(0, 2)
                                              : 0;
    Ints dims;
    for (size_t slot = 0; slot < definition_.slots.size(); ++slot) {
      if (!is_open_size(definition_.slots[slot])) continue;
      dims.push_back(leading + std::ssize(open_));
      open_.push_back(static_cast<int64_t>(slot));
    }
    Ints sizes = draw_.sizes_not_empty_at(leading + std::ssize(dims), dims);
    draw_.lengthen(sizes, dims);
    named_.leading.assign(sizes.begin(), sizes.begin() + leading);
    for (size_t i = 0; i < open_.size(); ++i) {
      const Slot& slot = definition_.slots[open_[i]];
      const int64_t size = slot.least > 1 && draw_.rarely(2) ? slot.least - 1 : 0;
      named_.values[open_[i]] =
          slot.least == 0 && draw_.maybe(4) ? 0 : within_range(slot, size + sizes[dims[i]]);
    }
  }

  void draw_listed_values() {
    for (size_t i = 0; i < definition_.slots.size(); ++i) {
      const Slot& slot = definition_.slots[i];
      if (slot.form || slot.step || is_open_size(slot)) continue;
      const int64_t most = draw_.is_exhaustive() ? std::min(slot.most, slot.least + 2) : slot.most;
      const Argument value = slot.choices.empty()
                                 ? Argument::of_int(draw_.position(slot.least, most))
                                 : draw_.one_of(slot.choices);
      named_.values[i] = value.integer;
      if (i < definition_.parameters().size()) draw_.set(slot.name, value);
    }
  }

  Case plain_call() const {
    Case call = draw_.call();
    for (size_t i = 0; const Slot& slot : definition_.parameters()) {
      if (slot.is_size) call.arguments[i] = Argument::of_int(named_.values[i]);
      ++i;
      if (!slot.form) continue;
      call.set_tensors(
          slot.name, {Tensor::of(slot.form->dtype.value_or(draw_.dtype()), named_.of(*slot.form))});
    }
    return call;
  }

  // Nothing if the steps cannot be taken.
  std::optional<Wide> cost() {
    Stepper stepper(registry_);
    try {
      results_of(definition_, plain_call(), named_, stepper);
    } catch (const StepError&) {
      spent_ = stepper.cost();
      return std::nullopt;
    }
    return spent_ = stepper.cost();
  }

  bool exceeds_cost() {
    cost();
    return spent_ > kCostPerElement * draw_.most_result_elements();
  }

  bool halve_largest() {
    int64_t* largest = nullptr;
    const auto consider = [&](int64_t& size, int64_t least) {
      if (size / 2 >= std::max<int64_t>(least, 1) && (largest == nullptr || size > *largest))
        largest = &size;
    };
    for (int64_t& size : named_.leading) consider(size, 1);
    for (const int64_t slot : open_) consider(named_.values[slot], definition_.slots[slot].least);
    if (largest != nullptr) *largest -= *largest / 2;
    return largest != nullptr;
  }

  void give_arguments() {
    for (size_t i = 0; const Slot& slot : definition_.parameters()) {
      if (slot.is_size) draw_.set(slot.name, named_.values[i]);
      ++i;
      if (slot.form) give_tensor(slot.name, *slot.form);
    }
  }

  void give_tensor(const std::string& name, const TensorForm& form) {
    if (form.below) {
      draw_.index_tensor(name, named_.of(form),
                         wrapped(std::min<Wide>(named_.of(*form.below), INT32_MAX)));
    } else {
      draw_.tensor(name, named_.of(form));
    }
    if (!form.dtype) return;
    Tensor& tensor = draw_.call().tensors.back();
    tensor.dtype = *form.dtype;
    tensor.offset_bytes = 0;
    if (is_float(tensor.dtype) && tensor.numel() > 0 && !draw_.is_exhaustive())
      tensor.fill = {Fill::Normal, draw_.between(0, kMostDrawnSeed)};
  }

  const Definition& definition_;
  const Registry& registry_;
  Draw& draw_;
  NamedSizes named_;
  Ints open_;  // the slots of the sizes that no list settles
  Wide spent_ = 0;
};

}  // namespace

void draw_call(const Definition& definition, const Registry& registry, Draw& draw) {
  CallDraw(definition, registry, draw).run();
}

}  // namespace stridewise::suite::specs::composed
