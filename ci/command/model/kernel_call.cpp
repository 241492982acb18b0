#include "ci/command/model/kernel_call.h"

#include "oracles/case/cursor.h"
#include "oracles/case/number.h"
#include "oracles/case/row_fill.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {
namespace {

using Kind = Argument::Kind;

// A case is one line. Larger constants are drawn, as weights are.
constexpr int64_t kMostKeptData = 16;
constexpr int64_t kMostKeptIndices = 6000;
constexpr int64_t kMostKeptScales = 1024;

// The tensor of a constant gets the first so many of its elements.
void keep_values(Tensor& tensor, std::span<const std::byte> storage, int64_t count) {
  const int64_t width = element_bytes(tensor.dtype);
  Cursor cursor(tensor.sizes, strides_of(tensor), ascending(tensor.rank()));
  Bytes elements(static_cast<size_t>(count * width));
  for (int64_t i = 0; i < count; ++i)
    std::copy_n(&storage[cursor.next() * width], width, &elements[i * width]);
  set_values(tensor, elements);
}

// A constant such as a variance has no meaning below zero.
bool is_never_negative(const ProgramValue& constant) {
  const Dtype dtype = constant.tensor.dtype;
  if (category(dtype) != Category::Float) return false;
  for (size_t at = 0; at + element_bytes(dtype) <= constant.constant.size();
       at += element_bytes(dtype)) {
    if (load_float(dtype, &constant.constant[at]) < 0) return false;
  }
  return true;
}

// The first fill from `seed` on whose numbers lie between 0 and 2.
Fill positive_fill(int64_t seed) {
  constexpr int64_t kSample = 64;
  for (Fill fill{Fill::Uniform, seed};; ++fill.seed) {
    RowFill numbers(fill, Dtype::Float32, kSample);
    numbers.start_row(0);
    const auto is_in_range = [&](int64_t column) {
      std::array<std::byte, sizeof(float)> bytes{};
      numbers.write(column, bytes.data());
      const auto number = std::bit_cast<float>(bytes);
      return number >= 0 && number <= 2;
    };
    if (std::ranges::all_of(ascending(kSample), is_in_range)) return fill;
  }
}

Fill fill_like(const ProgramValue& constant, const Parameter& parameter) {
  const auto seed = static_cast<int64_t>(hash_text(parameter.name) % 1000);
  if (parameter.holds_indices) return {Fill::Random, seed};
  return is_never_negative(constant) ? positive_fill(seed) : Fill{Fill::Normal, seed};
}

Tensor input_of(const ProgramValue& value, const Parameter& parameter) {
  Tensor tensor = value.tensor;
  tensor.dynamic = false;
  if (tensor.numel() == 0 || category(tensor.dtype) == Category::Unknown) return tensor;
  const int64_t most = parameter.holds_indices || parameter.is_mask ? kMostKeptIndices
                       : parameter.is_side                          ? kMostKeptScales
                                                                    : kMostKeptData;
  if (!value.constant.empty() && tensor.numel() <= most) {
    keep_values(tensor, value.constant, wrapped(tensor.numel()));
  } else if (parameter.is_side && parameter.name != "weight") {
    // Any values would not do for a scale or a zero point, and 1 does for both.
    Bytes one(static_cast<size_t>(element_bytes(tensor.dtype)));
    encode(Number::from_integer(1), tensor.dtype, one.data());
    keep_values(tensor, value.constant.empty() ? one : value.constant, 1);
  } else if (!value.constant.empty()) {
    tensor.fill = fill_like(value, parameter);
  }
  return tensor;
}

// The slots of the tensors that a value is, or lists.
std::optional<Ints> tensor_slots(int64_t slot, bool is_list, std::span<const ProgramValue> values) {
  if (is_list && values[slot].kind != ProgramValue::TensorList) return std::nullopt;
  Ints slots = is_list ? values[slot].items : Ints{slot};
  for (int64_t& each : slots) {
    if (each < 0 || values[each].kind == ProgramValue::IsTensor) continue;
    if (!is_list || values[each].kind != ProgramValue::Plain) return std::nullopt;
    each = -1;
  }
  if (std::ssize(slots) > kMaxListEntries) return std::nullopt;
  return slots;
}

std::optional<Argument> plain_argument(const ProgramValue& value, Role role,
                                       std::span<const ProgramValue> values) {
  if (is_int_list(role)) {
    std::optional<Ints> ints = ints_in(value, values);
    if (!ints || std::ssize(*ints) > kMaxListEntries) return std::nullopt;
    return Argument::of_ints(std::move(*ints));
  }
  const Argument& given = value.plain;
  const auto given_if = [&](bool fits) { return fits ? std::optional(given) : std::nullopt; };
  const bool is_whole = given.kind == Kind::Int;
  switch (role) {
    case Role::Real:
      return is_whole ? Argument::of_real(static_cast<double>(given.integer))
                      : given_if(given.kind == Kind::Real);
    case Role::Scalar:
      return given_if(is_whole || given.kind == Kind::Bool || given.kind == Kind::Real);
    case Role::MemoryFormat:
      return given_if(is_whole && given.integer >= 0 &&
                      given.integer < std::ssize(kMemoryFormatNames));
    case Role::Dtype:
      return given_if(is_whole && std::ranges::any_of(kDtypes, [&](const DtypeFacts& each) {
                        return static_cast<int64_t>(each.dtype) == given.integer;
                      }));
    case Role::Bool:
      return given_if(given.kind == Kind::Bool);
    case Role::Bools:
      return given_if(given.kind == Kind::Ints);
    case Role::Reals:
      return given_if(given.kind == Kind::Reals);
    case Role::String:
      return given_if(given.kind == Kind::String);
    default:
      return given_if(is_whole);
  }
}

bool set_argument(Case& call, const Parameter& parameter, int64_t slot,
                  std::span<const ProgramValue> values) {
  const ProgramValue& value = values[slot];
  if (value.kind == ProgramValue::Plain && value.plain.kind == Kind::None) {
    call.set(parameter.name, Argument::none());
    return parameter.is_optional;
  }
  if (!is_tensor(parameter.role)) {
    std::optional<Argument> argument = plain_argument(value, parameter.role, values);
    if (argument) call.set(parameter.name, std::move(*argument));
    return argument.has_value();
  }
  const std::optional<Ints> slots = tensor_slots(slot, parameter.role == Role::TensorList, values);
  if (!slots || (contains(*slots, -1) && !parameter.may_list_none)) return false;
  const Tensor none{
      .dtype = Dtype::Int64, .sizes = {0}, .order = {0}, .null = true, .absent = true};
  Pooled<Tensor> tensors;
  for (const int64_t each : *slots)
    tensors.push_back(each < 0 ? none : input_of(values[each], parameter));
  call.set_tensors(parameter.name, std::move(tensors));
  return true;
}

}  // namespace

std::optional<Ints> ints_in(const ProgramValue& list, std::span<const ProgramValue> values) {
  if (list.kind != ProgramValue::IntList) return std::nullopt;
  Ints ints;
  for (const int64_t slot : list.items) {
    if (values[slot].plain.kind != Kind::Int) return std::nullopt;
    ints.push_back(values[slot].plain.integer);
  }
  return ints;
}

// The slots are the arguments', the outs', and one for what is returned. An operator that makes or
// converts a tensor has no `dtype` among them, and takes its out's.
std::optional<KernelCall> kernel_call(const Spec& spec, const Instruction& instruction,
                                      std::span<const ProgramValue> now,
                                      std::span<const ProgramValue> planned) {
  const Schema& schema = spec.schema;
  const int64_t outs = schema.is_in_place ? 0 : schema.out_is_list ? 1 : schema.out_count;
  const int64_t lacking = std::ssize(schema.parameters) + outs + 1 - std::ssize(instruction.slots);
  const bool lacks_dtype = lacking == 1 && outs > 0 &&
                           std::ranges::count(schema.parameters, "dtype", &Parameter::name) > 0;
  if (lacking != 0 && !lacks_dtype) return std::nullopt;

  KernelCall made{call_of(spec)};
  auto slot = instruction.slots.begin();
  for (const Parameter& parameter : schema.parameters) {
    if (lacks_dtype && parameter.name == "dtype") continue;
    if (!set_argument(made.call, parameter, *slot++, now)) return std::nullopt;
  }
  Pooled<Tensor> tensors;
  for (int64_t out = 0; out < outs; ++out) {
    const std::optional<Ints> slots = tensor_slots(*slot++, schema.out_is_list, planned);
    if (!slots || contains(*slots, -1)) return std::nullopt;
    for (const int64_t each : *slots) {
      made.out_slots.push_back(each);
      tensors.push_back(planned[each].tensor);
    }
  }
  if (lacks_dtype) {
    if (tensors.empty()) return std::nullopt;
    made.call.set("dtype", Argument::of_int(static_cast<int64_t>(tensors[0].dtype)));
  }
  made.call.set_outs(std::move(tensors));
  return made;
}

}  // namespace stridewise::suite
