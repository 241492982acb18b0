#include "oracles/draw/draw.h"

#include <cmath>
#include <limits>

#include "oracles/case/number.h"

namespace stridewise::suite {

// A longer index is generated, which keeps its line short.
constexpr int64_t kMostDrawnValues = 64;

std::vector<Dtype> DrawOptions::dtypes() const {
  std::vector<Dtype> list = favoured_dtypes;
  if (list.empty()) std::ranges::transform(kDtypes, std::back_inserter(list), &DtypeFacts::dtype);
  return list;
}

std::vector<Dtype> DrawOptions::dtypes(const Spec& spec) const {
  std::vector<Dtype> list = dtypes();
  std::erase_if(list, std::not_fn(spec.has_dtype));
  return list.empty() ? DrawOptions().dtypes(spec) : list;
}

Draw::Draw(const Spec& spec, Choices& choices, const DrawOptions& options,
           std::optional<Spec::Scope> scope)
    : choices_(choices), options_(options), scope_(scope), call_(call_of(spec)) {
  dtype_ = usual_dtype(spec);
  if (is_exhaustive()) return;
  sizing_ = static_cast<Sizing>(weighted({620, 120, 160, 50, 50, 2}));
  layout_ = static_cast<Layout>(options.favours_contiguous      ? weighted({75, 8, 7, 10})
                                : options.favours_channels_last ? weighted({50, 10, 10, 30})
                                                                : weighted({36, 30, 14, 20}));
  dtype_ = maybe(3) ? dtype_ : data_dtype();
  if (!options.favoured_dtypes.empty() && !contains(options.favoured_dtypes, usual_dtype(spec))) {
    dtype_ = data_dtype();
  }
  mixes_dtypes_ = spec.converts && maybe(3);
  negative_forms_ = maybe(3);
  misplaces_ = maybe(12);
  if (sizing_ == Sizing::Limit)
    settle_at_limit(element_bytes(dtype_) > 4 ? 1 << 15 : 1 << 16, 2, kMaxDrawnBytes);
}

void Draw::aim_at(std::string_view rule) {
  aim_ = rule;
  if (rule == kResultRankLimit) sizing_ = Sizing::RankLimit;
  if (rule == kResultStrideLimit ||
      (rule == kResultSizeLimit && (!call_.spec->can_grow || maybe()))) {
    sizing_ = Sizing::HugeEmpty;
  }
  if (rule == kResultStrideLimit && !maybe(4)) layout_ = Layout::Own;
}

int64_t Draw::between(int64_t low, int64_t high) {
  if (high <= low) return low;
  return low +
         choices_.below(static_cast<uint32_t>(std::min<Wide>(Wide{high} - low + 1, UINT32_MAX)));
}

bool Draw::maybe(uint32_t odds) {
  if (is_exhaustive()) odds = 2;
  return choices_.below(odds) == odds - 1;
}

bool Draw::rarely(uint32_t odds) { return !is_exhaustive() && maybe(odds); }

size_t Draw::weighted(std::initializer_list<uint32_t> weights) {
  uint32_t point = choices_.below(std::accumulate(weights.begin(), weights.end(), 0U));
  size_t position = 0;
  for (; point >= std::data(weights)[position]; ++position) point -= std::data(weights)[position];
  return position;
}

int64_t Draw::rank_from(int64_t low) {
  const int64_t high = call_.spec->ranks.max;
  if (is_exhaustive()) return between(low, std::clamp(scope_->rank, low, high));
  int64_t wanted = 0;
  if (sizing_ == Sizing::RankLimit) {
    wanted = maybe(4) ? between(7, 14) : between(kMaxRank - 1, kMaxRank);
  } else if (layout_ == Layout::ChannelsLast) {
    wanted = between(4, 5);
  } else if (sizing_ == Sizing::Limit) {
    wanted = one_of({1, 2, 2, 2, 3, 3, 3, 4, 4, 5});
  } else if (sizing_ == Sizing::HugeEmpty) {
    wanted = aim_ == kResultStrideLimit ? one_of({3, 4, 4, 4, 5}) : between(2, 5);
  } else {
    wanted = static_cast<int64_t>(weighted({7, 15, 27, 25, 15, 7, 4}));
  }
  return wanted < low ? between(low, std::min(low + 1, high)) : std::min(wanted, high);
}

int64_t Draw::position(int64_t low, int64_t high) {
  if (rarely(3)) return maybe() ? std::max(low, high) : low;
  return between(low, high);
}

Ints Draw::some_dims(int64_t rank) {
  const int64_t count = std::max<int64_t>(rank, 1);
  Ints dims = rarely(2) ? permutation(count) : ascending(count);
  const int64_t first = dims.front();
  std::erase_if(dims, [&](int64_t) { return !maybe(); });
  if (dims.empty() && rarely(2)) dims.push_back(first);
  return dims;
}

int64_t Draw::set_dim(std::string_view name, int64_t rank) {
  const int64_t chosen = aimed_dim_ && *aimed_dim_ < rank ? *aimed_dim_ : dim(rank);
  if (sizing_ == Sizing::Limit) aimed_dim_.reset();
  set(name, either_sign(chosen, rank));
  return chosen;
}

int64_t Draw::either_sign(int64_t position, int64_t count) {
  return negative_forms_ && !maybe(3) ? position - std::max<int64_t>(count, 1) : position;
}

Ints Draw::either_sign(Ints positions, int64_t count) {
  for (int64_t& position : positions) position = either_sign(position, count);
  return positions;
}

Ints Draw::permutation(int64_t count) {
  Ints result = ascending(count);
  for (int64_t i = 0; i + 1 < count; ++i) std::swap(result[i], result[between(i, count - 1)]);
  return result;
}

Ints Draw::order(int64_t rank) {
  switch (layout_) {
    case Layout::Contiguous:
      return ascending(rank);
    case Layout::ChannelsLast:
      return channels_last_order(rank);
    case Layout::Shared:
      if (!shared_order_) shared_order_ = permutation(rank);
      return order_at_rank(*shared_order_, rank);
    case Layout::Own:
      break;
  }
  if (is_exhaustive() && two_orders_) {
    Ints plain = ascending(rank);
    if (rank < 2 || !maybe()) return plain;
    return rank == 4 || rank == 5 ? channels_last_order(rank) : Ints(plain.rbegin(), plain.rend());
  }
  if (rarely(3)) return maybe() ? channels_last_order(rank) : ascending(rank);
  return permutation(rank);
}

Ints Draw::requested_order(int64_t rank) {
  if (rarely(3)) return maybe() ? channels_last_order(rank) : ascending(rank);
  return order(rank);
}

Dtype Draw::other_dtype() {
  // Kernels give complex dtypes a path of their own, which a pair drawn blindly would rarely enter.
  if (!call_.tensors.empty() && category(call_.tensors[0].dtype) == Category::Complex &&
      rarely(2)) {
    return one_of(std::array{Dtype::Complex64, Dtype::Complex128, Dtype::Complex32});
  }
  if (!options_.favoured_dtypes.empty() && !maybe(8)) return one_of(options_.favoured_dtypes);
  // The list has few dtypes of the widest elements, which have code of their own in most kernels.
  return maybe(16) ? Dtype::Complex128 : one_of(kDtypes).dtype;
}

Dtype Draw::data_dtype() {
  const Spec& spec = *call_.spec;
  Dtype dtype = other_dtype();
  if (!spec.computes) return dtype;
  // Most faults of arithmetic are in floating point, and most dtypes are integers.
  if (category(dtype) != Category::Float) dtype = other_dtype();
  return spec.has_dtype(dtype) ? dtype : one_of(options_.dtypes(spec));
}

Argument Draw::number(bool may_be_real) {
  if (is_exhaustive()) return Argument::of_int(2);
  switch (weighted({8, 2, may_be_real ? 6U : 0U, may_be_real ? 3U : 0U, 3})) {
    case 0:
      return Argument::of_int(one_of({2, 3, 1, -1, 0, -2, -3, 4, 7}));
    case 1:
      return Argument::of_int(between(-70, 70));
    case 2:
      return Argument::of_real(
          one_of(std::array{0.5, -0.5, 2.0, 0.1, 2.5, -1.5, 1.0 / 3, 1e-3, 6.0}));
    case 3: {
      const double fraction = static_cast<double>(between(-99'999, 99'999)) / 1e5;
      // A loss scale or an epsilon lies outside the range of float16.
      const int64_t exponent = maybe() ? between(-30, 30) : between(-8, 12);
      return Argument::of_real(std::ldexp(fraction, static_cast<int>(exponent)));
    }
    default:
      const Argument any = scalar();
      return may_be_real || any.kind == Argument::Kind::Int ? any : Argument::of_int(1);
  }
}

// The last value that the first tensor's dtype can hold, at either end, or its neighbour outside.
Argument Draw::scalar_at_a_limit() {
  const Dtype dtype = call_.tensors.empty() ? dtype_ : call_.tensors.front().dtype;
  const bool is_low = maybe();
  const bool is_outside = maybe();
  if (!is_integer(dtype)) {
    const double largest = dtype == Dtype::Bool ? 1 : largest_finite(dtype);
    const double value = is_outside ? std::nextafter(largest, HUGE_VAL) : largest;
    return Argument::of_real(is_low ? -value : value);
  }
  const Wide low = lowest(dtype) == 0 && maybe() ? -highest(dtype) : lowest(dtype);
  const Wide value = is_low ? low - Wide{is_outside} : highest(dtype) + Wide{is_outside};
  if (value == wrapped(value) && !maybe(3)) return Argument::of_int(wrapped(value));
  return Argument::of_real(std::ldexp(static_cast<double>(wrapped(value >> 32)), 32) +
                           static_cast<uint32_t>(value));
}

Argument Draw::scalar() {
  using Limits = std::numeric_limits<double>;
  if (is_exhaustive()) return Argument::of_int(1);
  switch (weighted({10, 4, 1, 2, 4, 3})) {
    case 0:
      return Argument::of_int(one_of({0, 1, 7, 100, -1, -3}));
    case 1:
      return Argument::of_real(one_of(std::array{0.5, 2.75, -1.5, 0.1, -0.0, 3.0}));
    case 2:
      return Argument::of_bool(maybe());
    case 3: {
      const Wide edge = Wide{1} << one_of({7, 8, 15, 16, 24, 31, 32, 53, 63});
      const int64_t step = between(-1, 1);
      return Argument::of_int(wrapped((maybe() ? -edge : edge) + step));
    }
    case 4:
      return scalar_at_a_limit();
    default:
      return Argument::of_real(one_of(std::array{
          Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 127.5, 255.5, -0.5, 448.0,
          500.0, 65504.0, 70000.0, 0x1p31, 0x1p63, -0x1p63, 0x1p64, 3e38, 1e39, -1e300, 1e-40}));
  }
}

void Draw::place(Tensor& tensor) {
  if (tensor.capacity() == 0) {
    tensor.null = rarely(3);
  } else if (misplaces_ ? !maybe(3) : rarely(64)) {
    const int64_t step =
        options_.has(STRIDEWISE_TAKES_MISALIGNED) && maybe() ? 1 : element_bytes(tensor.dtype);
    tensor.offset_bytes = step * between(1, kAlignmentBytes / step - 1);
  }
}

Tensor Draw::operand(Ints sizes) {
  Tensor tensor{.dtype = mixes_dtypes_ && maybe() ? data_dtype() : dtype_,
                .sizes = std::move(sizes)};
  tensor.order = order(tensor.rank());
  place(tensor);
  return tensor;
}

void Draw::tensor(std::string_view name, Ints sizes) {
  Pooled<Tensor> list;
  list.push_back(operand(std::move(sizes)));
  call_.set_tensors(name, std::move(list));
}

void Draw::mask(std::string_view name, Ints sizes) {
  Tensor tensor = operand(std::move(sizes));
  tensor.dtype = Dtype::Bool;
  call_.set_tensors(name, {std::move(tensor)});
}

void Draw::tensors(std::string_view name, const std::vector<Ints>& sizes) {
  Pooled<Tensor> list;
  list.reserve(sizes.size());
  for (const Ints& each : sizes) list.push_back(operand(each));
  call_.set_tensors(name, std::move(list));
}

void Draw::index_tensor(std::string_view name, Ints sizes, int64_t bound) {
  Tensor tensor{.dtype = rarely(4) ? Dtype::Int32 : Dtype::Int64, .sizes = std::move(sizes)};
  tensor.order = order(tensor.rank());
  place(tensor);
  if (tensor.numel() > kMostDrawnValues) {
    tensor.fill = {maybe(4) ? Fill::Ascending : Fill::Random, between(0, kMostDrawnSeed)};
  } else {
    tensor.values.resize(static_cast<size_t>(tensor.numel()));
  }
  for (int64_t& value : tensor.values) value = position(0, bound - 1);
  if (bound > 0 && !tensor.values.empty() && rarely(8)) {
    // Kernels copy a run of neighbours in one piece.
    for (int64_t next = tensor.values[0]; int64_t& value : tensor.values) value = next++ % bound;
  }
  call_.set_tensors(name, {std::move(tensor)});
}

}  // namespace stridewise::suite
