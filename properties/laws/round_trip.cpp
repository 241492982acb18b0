// Laws that tie the other operators together: one undoes another, or is another in disguise.
#include "properties/laws/law.h"

namespace stridewise::suite {
namespace {

// A value with at least one dimension, and one of those.
std::pair<Value, int64_t> value_and_dim(Trial& trial) {
  Value x = trial.value(trial.draw().sizes(std::max<int64_t>(trial.draw().rank(), 1)));
  const int64_t dim = trial.draw().dim(x.rank());
  return {std::move(x), dim};
}

void flip_twice(Trial& trial) {
  const Value x = trial.value();
  const Ints dims = trial.draw().some_dims(x.rank());
  const Value flipped = trial.call("flip", {{"self", x}, {"dims", dims}});
  trial.require(trial.call("flip", {{"self", flipped}, {"dims", dims}}) == x);
}

void roll_and_back(Trial& trial) {
  const auto [x, dim] = value_and_dim(trial);
  const Ints dims{dim, trial.draw().dim(x.rank())};
  const Ints shifts{trial.draw().between(-20, 20), trial.draw().between(-3, 3)};
  const Value rolled = trial.call("roll", {{"self", x}, {"shifts", shifts}, {"dims", dims}});
  const Ints back{-shifts[0], -shifts[1]};
  trial.require(trial.call("roll", {{"self", rolled}, {"shifts", back}, {"dims", dims}}) == x);
}

void split_then_cat(Trial& trial) {
  const auto [x, dim] = value_and_dim(trial);
  const int64_t size = trial.draw().between(1 + x.sizes[dim] / 8, x.sizes[dim] + 1);
  const Values parts =
      trial.call_for_list("split_copy", {{"self", x}, {"split_size", size}, {"dim", dim}});
  trial.require(trial.call("cat", {{"tensors", parts}, {"dim", dim}}) == x);
}

void unbind_then_stack(Trial& trial) {
  const auto [x, dim] = value_and_dim(trial);
  const Values slices = trial.call_for_list("unbind_copy", {{"self", x}, {"dim", dim}});
  trial.require(trial.call("stack", {{"tensors", slices}, {"dim", dim}}) == x);
}

void shuffle_then_unshuffle(Trial& trial) {
  Ints sizes = trial.draw().sizes(trial.draw().rank());
  const int64_t factor = trial.draw().between(1, 3);
  sizes[sizes.size() - 3] *= factor * factor;
  const Value x = trial.value(sizes);
  const Value shuffled = trial.call("pixel_shuffle", {{"self", x}, {"upscale_factor", factor}});
  trial.require(trial.call("pixel_unshuffle", {{"self", shuffled}, {"downscale_factor", factor}}) ==
                x);
}

// Each kind of padding is taken off again by a constant pad of the opposite sign.
template <const std::string_view& kPad>
void pad_then_crop(Trial& trial) {
  const Value x = trial.value();
  const bool is_constant = kPad == "constant_pad_nd";
  const int64_t padded_dims = is_constant ? std::min<int64_t>(x.rank(), 3) : 2;
  Ints pad;
  Ints crop;
  for (int64_t i = 0; i < 2 * padded_dims; ++i) {
    const int64_t size = x.sizes[x.rank() - 1 - i / 2];
    pad.push_back(trial.draw().between(0, std::min<int64_t>(size - 1, 3)));
    crop.push_back(-pad.back());
  }
  const Value padded = trial.call(kPad, {{"self", x}, {is_constant ? "pad" : "padding", pad}});
  trial.require(trial.call("constant_pad_nd", {{"self", padded}, {"pad", crop}}) == x);
}
constexpr std::string_view kConstantPad = "constant_pad_nd";
constexpr std::string_view kReflectionPad = "reflection_pad2d";
constexpr std::string_view kReplicationPad = "replication_pad2d";

void scatter_then_slice(Trial& trial) {
  const auto [x, dim] = value_and_dim(trial);
  const int64_t start = trial.draw().between(0, x.sizes[dim]);
  const int64_t end = trial.draw().between(start, x.sizes[dim]);
  const int64_t step = trial.draw().between(1, 3);
  const Value part = trial.value(with_replaced(x.sizes, dim, (end - start + step - 1) / step));
  const Value whole = trial.call(
      "slice_scatter",
      {{"self", x}, {"src", part}, {"dim", dim}, {"start", start}, {"end", end}, {"step", step}});
  trial.require(
      trial.call("slice_copy",
                 {{"self", whole}, {"dim", dim}, {"start", start}, {"end", end}, {"step", step}}) ==
      part);
}

void scatter_then_select(Trial& trial) {
  const auto [x, dim] = value_and_dim(trial);
  const int64_t index = trial.draw().between(0, x.sizes[dim] - 1);
  const Value part = trial.value(without(x.sizes, dim));
  const Value whole =
      trial.call("select_scatter", {{"self", x}, {"src", part}, {"dim", dim}, {"index", index}});
  trial.require(trial.call("select_copy", {{"self", whole}, {"dim", dim}, {"index", index}}) ==
                part);
}

void transpose_as_permute(Trial& trial) {
  const auto [x, first] = value_and_dim(trial);
  const int64_t second = trial.draw().dim(x.rank());
  Ints dims = ascending(x.rank());
  std::swap(dims[first], dims[second]);
  const Value transposed =
      trial.call("transpose_copy", {{"self", x}, {"dim0", first}, {"dim1", second}});
  trial.require(trial.call("permute_copy", {{"self", x}, {"dims", dims}}) == transposed);
}

void expand_as_repeat(Trial& trial) {
  const Value x = trial.value();
  Ints sizes = with_leading_ones(x.sizes, x.rank() + trial.draw().extra_dims());
  Ints repeats;
  for (int64_t& size : sizes) {
    repeats.push_back(size == 1 ? trial.draw().factor() : 1);
    size *= repeats.back();
  }
  const Value expanded = trial.call("expand_copy", {{"self", x}, {"size", sizes}});
  trial.require(trial.call("repeat", {{"self", x}, {"repeats", repeats}}) == expanded);
}

}  // namespace

std::vector<Law> round_trip_laws() {
  return {
      {"flip twice is the identity", {"flip"}, flip_twice},
      {"roll and back is the identity", {"roll"}, roll_and_back},
      {"split then cat is the identity", {"split_copy", "cat"}, split_then_cat},
      {"unbind then stack is the identity", {"unbind_copy", "stack"}, unbind_then_stack},
      {"shuffle then unshuffle is the identity",
       {"pixel_shuffle", "pixel_unshuffle"},
       shuffle_then_unshuffle},
      {"constant pad then crop is the identity", {kConstantPad}, pad_then_crop<kConstantPad>},
      {"reflection pad then crop is the identity",
       {kReflectionPad, kConstantPad},
       pad_then_crop<kReflectionPad>},
      {"replication pad then crop is the identity",
       {kReplicationPad, kConstantPad},
       pad_then_crop<kReplicationPad>},
      {"scatter then slice gives the source", {"slice_scatter", "slice_copy"}, scatter_then_slice},
      {"scatter then select gives the source",
       {"select_scatter", "select_copy"},
       scatter_then_select},
      {"transpose is a permute", {"transpose_copy", "permute_copy"}, transpose_as_permute},
      {"expand is a repeat", {"expand_copy", "repeat"}, expand_as_repeat},
  };
}

}  // namespace stridewise::suite
