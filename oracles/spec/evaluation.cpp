#include "oracles/spec/evaluation.h"

namespace stridewise::suite {
namespace {

struct Stopped {};

ValueKind kind_of_value(double value) {
  const double size = std::fabs(value);
  if (size >= 0x1p-10 && size <= 64) return value < 0 ? ValueKind::Negative : ValueKind::Ordinary;
  if (size < 1) return size == 0 ? ValueKind::Zero : ValueKind::Small;
  if (size < kInfinity) return size < 0x1p24 ? ValueKind::Large : ValueKind::Huge;
  return std::isnan(value) ? ValueKind::Nan : ValueKind::Infinite;
}

Interval marked(Interval input) {
  const ValueKind kind = input.arithmetic->dtype == Dtype::Bool ? ValueKind::Ordinary
                         : input.is_exact() ? kind_of_value(static_cast<double>(input.whole))
                         : input.is_nan()   ? ValueKind::Nan
                                            : kind_of_value(input.low);
  input.origins = static_cast<uint8_t>(1U << static_cast<int>(kind) >> 1);
  return input;
}

}  // namespace

Interval Reader::in_working_dtype(const Interval& value) const {
  const bool rounds = how_ == Taken::Rounded && category(working_->dtype) == Category::Float;
  Interval result = promoted(rounds ? converted(value, *working_) : value, *working_);
  if (!working_->manner->flushes_inputs || result.is_exact() || working_->format == &kFloat64)
    return result;
  for (double* end : {&result.low, &result.high}) {
    if (working_->format->is_subnormal(*end)) *end *= 0;
  }
  return result;
}

Interval Reader::part_at(const std::byte* element, int64_t part) const {
  const Dtype dtype = own_->dtype;
  const std::byte* bytes = element + part * element_bytes(dtype);
  if (own_->format == nullptr)
    return taken(marked(Interval::integer(static_cast<int64_t>(load_bits(dtype, bytes)), *own_)));
  Interval value = Interval::point(load_float(dtype, bytes), *own_);
  value.is_signalling =
      value.may_be_nan && (load_bits(dtype, bytes) >> (format_of(dtype).bits - 2)) % 2 == 0;
  return taken(marked(value));
}

Interval Reader::next_held() {
  if (intervals_ == nullptr) return constant_;
  const Interval& value = intervals_[cursor_.next()];
  return value.arithmetic == working_ ? value : in_working_dtype(value);
}

Complex Reader::next_complex() {
  const Interval zero = Interval::integer(0, *working_);
  if (data_ == nullptr) return {next_held(), zero};
  const std::byte* bytes = element();
  return {part_at(bytes, 0), width_ > element_bytes(own_->dtype) ? part_at(bytes, 1) : zero};
}

Row Reader::next_row(int64_t length) {
  row_.resize(length);
  for (Interval& term : row_) term = next();
  return {working_, row_};
}

Tensor holder_of(const Case& call, const Expectation& expectation, int64_t result) {
  const int64_t outs = std::ssize(expectation.results);
  if (result >= outs) return call.tensors[call.updated_inputs()[result - outs]];
  if (call.schema->is_in_place) return call.tensors[0];
  const Tensor& out = call.tensors[call.result_tensor(result)];
  return {
      .dtype = out.dtype, .sizes = expectation.results[result].narrow_sizes(), .order = out.order};
}

Evaluation::Evaluation(const Case& call, const Expectation& expectation, const Contents& inputs,
                       const Manner& manner, const Take& take, const Left& left, Evaluation* whole)
    : call_(call),
      expectation_(expectation),
      inputs_(inputs),
      manner_(manner == kUsualManner ? kUsualManner : manner),
      take_(take),
      left_(left),
      whole_(whole) {
  const size_t count = expectation.results.size() + call.updated_inputs().size();
  while (destinations_.size() < count) {
    const Tensor holder = holder_of(call, expectation, std::ssize(destinations_));
    destinations_.push_back(
        {{holder.sizes, strides_of(holder), ascending(holder.rank()), holder.start},
         whole != nullptr ? &arithmetic(holder.dtype)
                          : &arithmetic(part_dtype(holder.dtype), kUsualManner),
         category(holder.dtype) == Category::Complex,
         wrapped(holder.numel())});
  }
}

void Evaluation::run(const Case& call, const Expectation& expectation, const Contents& inputs,
                     const Manner& manner, const Take& take, const Left& left) {
  // An empty result may have rows past counting.
  if (!expectation.formula || !expectation.has_elements()) return;
  Evaluation evaluation(call, expectation, inputs, manner, take, left);
  try {
    expectation.formula(evaluation);
    evaluation.put_the_rest();
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the caller has all that it wants
  }
}

std::optional<Flaw> Evaluation::flaw(const Case& call, const Expectation& expectation,
                                     const Contents& inputs, const Left& left) {
  if (!expectation.relation || !expectation.has_elements()) return std::nullopt;
  const Take nothing;
  Evaluation evaluation(call, expectation, inputs, kUsualManner, nothing, left);
  return expectation.relation(evaluation);
}

std::vector<Intervals> Evaluation::run_step(const Case& step, const Expectation& expectation,
                                            std::span<const Intervals* const> inputs) {
  std::vector<Intervals> results;
  results.reserve(expectation.results.size());
  for (const Result& result : expectation.results)
    results.emplace_back(static_cast<size_t>(product(result.sizes)));
  const Take keep = [&](const Bound& bound) {
    results[bound.result][bound.offset] = bound.values;
    return true;
  };
  const Left nothing;
  Evaluation inner(step, expectation, inputs_, manner_, keep, nothing, this);
  inner.step_inputs_ = inputs;
  if (expectation.has_elements()) expectation.formula(inner);
  inner.put_the_rest();
  return results;
}

// A step works on 16-bit data as on float32, and its integers are exact in every manner.
const Arithmetic& Evaluation::step_arithmetic(Dtype dtype) {
  if (category(dtype) != Category::Float) return arithmetic(dtype, kUsualManner);
  if (!step_manner_) {
    step_manner_ = manner_;
    step_manner_->scales_terms = true;
    if (std::exchange(step_manner_->keeps_dtype, false))
      step_manner_->intermediates = &format_of(call_.tensors.front().dtype);
  }
  return arithmetic(dtype, *step_manner_);
}

const Arithmetic& Evaluation::arithmetic(Dtype dtype, const Manner& manner) {
  if (whole_ != nullptr) return whole_->arithmetic(dtype, manner);
  if (dtype == Dtype::Bool) return kBoolArithmetic;
  for (const Arithmetic& each : arithmetics_) {
    if (each.dtype == dtype && each.manner == &manner) return each;
  }
  return arithmetics_.emplace_front(dtype, manner);
}

Reader Evaluation::reader_of(const Tensor& input, Dtype dtype, Cursor cursor, Taken how) {
  Reader reader;
  const auto number = &input - call_.tensors.data();
  if (whole_ == nullptr) reader.data_ = inputs_[number].data();
  if (whole_ != nullptr) reader.intervals_ = step_inputs_[number]->data();
  reader.cursor_ = std::move(cursor);
  reader.width_ = element_bytes(input.dtype);
  reader.own_ = &arithmetic(part_dtype(input.dtype), kUsualManner);
  reader.working_ = &arithmetic(dtype);
  reader.how_ = how;
  return reader;
}

Reader Evaluation::read(const Tensor& input, Dtype dtype) {
  return read(input, dtype, ascending(input.rank()));
}

Reader Evaluation::read(const Tensor& input, Dtype dtype, const Ints& order, Taken how) {
  return reader_of(input, dtype, {input.sizes, strides_of(input), order, input.start}, how);
}

Reader Evaluation::read_broadcast(const Tensor& input, Dtype dtype, const Ints& sizes, Taken how) {
  Ints strides = strides_of(input);
  for (int64_t dim = 0; dim < input.rank(); ++dim) strides[dim] *= input.sizes[dim] == 1 ? 0 : 1;
  strides.insert(strides.begin(), sizes.size() - strides.size(), 0);
  return reader_of(input, dtype, {sizes, strides, ascending(std::ssize(sizes)), input.start}, how);
}

Reader Evaluation::read(const Argument& number, Dtype dtype, Taken how) {
  const bool is_real = number.kind == Argument::Kind::Real;
  Reader reader;
  reader.own_ = &arithmetic(is_real ? Dtype::Float64 : Dtype::Int64, kUsualManner);
  reader.working_ = &arithmetic(dtype);
  reader.how_ = how;
  reader.constant_ =
      reader.taken(marked(is_real ? Interval::point(number.real, *reader.own_)
                                  : Interval::integer(number.integer, *reader.own_)));
  if (how == Taken::AsIs && !reader.constant_.is_exact())
    reader.constant_ =
        reader.constant_.with(is_real ? number.real : static_cast<double>(number.integer));
  return reader;
}

Reader Evaluation::read_result(int64_t result) {
  const Tensor holder = holder_of(call_, expectation_, result);
  Reader reader;
  reader.data_ = left_[result];
  reader.cursor_ = {holder.sizes, strides_of(holder), ascending(holder.rank()), holder.start};
  reader.width_ = element_bytes(holder.dtype);
  reader.own_ = reader.working_ = destinations_[result].arithmetic;
  return reader;
}

std::optional<Interval> Evaluation::left_next(int64_t result) const {
  if (left_.empty()) return std::nullopt;
  const Arithmetic& own = *destinations_[result].arithmetic;
  const std::byte* bytes =
      left_[result] + destinations_[result].cursor.peek() * element_bytes(own.dtype);
  return own.format == nullptr
             ? Interval::integer(static_cast<int64_t>(load_bits(own.dtype, bytes)), own)
             : Interval::point(load_float(own.dtype, bytes), own);
}

void Evaluation::put_one_of(int64_t result, std::span<const Interval> choices) {
  const std::optional<Interval> left = left_next(result);
  if (!left) {
    Interval all = choices.front();
    for (const Interval& choice : choices) all = either(all, choice);
    return put(result, all);
  }
  const auto taken = std::ranges::find_if(choices, [&](const Interval& choice) {
    const Interval values = as_held(result, choice);
    if (values.is_exact()) return values.may_be_nan || values.whole == left->whole;
    return left->is_nan() ? values.may_be_nan : values.contains(left->low);
  });
  put(result, taken == choices.end() ? choices.front() : *taken);
}

void Evaluation::set_order(int64_t result, const Ints& order) {
  const Tensor holder = holder_of(call_, expectation_, result);
  destinations_[result].cursor = {holder.sizes, strides_of(holder), order, holder.start};
}

// A result may be rounded to its own dtype on the way to an out of another.
Interval Evaluation::as_held(int64_t result, const Interval& value) const {
  const Arithmetic& out = *destinations_[result].arithmetic;
  if (whole_ != nullptr) return value.arithmetic == &out ? value : promoted(value, out);
  return converted(value.arithmetic->dtype == out.dtype ? value : stored(value), out);
}

void Evaluation::put_part(int64_t result, int64_t offset, int64_t part,
                          const Interval& value) const {
  if (!take_({result, offset, part, as_held(result, value)})) throw Stopped();
}

// Where a formula has nothing to say, the elements still count, as vacuous.
void Evaluation::put_the_rest() {
  for (int64_t result = 0; result < std::ssize(destinations_); ++result) {
    const Destination& destination = destinations_[result];
    const Interval anything = Interval::anything(*destination.arithmetic);
    while (destination.left > 0)
      destination.is_complex ? put(result, Complex{anything, anything}) : put(result, anything);
  }
}

void Evaluation::put(int64_t result, const Interval& value) {
  if (destinations_[result].is_complex) return put(result, Complex{value, value.with(0)});
  --destinations_[result].left;
  put_part(result, destinations_[result].cursor.next(), 0, value);
}

void Evaluation::put(int64_t result, const Complex& value) {
  --destinations_[result].left;
  const int64_t offset = destinations_[result].cursor.next();
  put_part(result, offset, 0, value.real);
  put_part(result, offset, 1, value.imaginary);
}

}  // namespace stridewise::suite
