#include "oracles/case/case.h"

#include <iterator>
#include <stdexcept>

#include "oracles/case/absent.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"

namespace stridewise::suite {
namespace {

// The position of the argument that holds an input.
size_t owner_of(const Case& call, int64_t number) {
  size_t position = 0;
  while (call.tensors_before(position + 1) <= number) ++position;
  return position;
}

void mend_view(Tensor& tensor, bool is_out) {
  if (is_out || tensor.null) tensor.start = 0;
  if (is_out || tensor.strides.size() != tensor.sizes.size() ||
      (!tensor.strides.empty() && !is_permutation(tensor.order, tensor.rank()))) {
    tensor.strides.clear();
  }
  if (!tensor.strides.empty()) tensor.order = order_of_strides(tensor.sizes, tensor.strides);
}

}  // namespace

size_t Case::position_of(std::string_view parameter) const {
  for (size_t i = 0; i < schema->parameters.size(); ++i) {
    if (schema->parameters[i].name == parameter) return i;
  }
  throw std::logic_error(concat(schema->name, " has no parameter ", parameter));
}

std::span<const Tensor> Case::tensor_list(std::string_view name) const {
  const size_t position = position_of(name);
  return std::span(tensors).subspan(tensors_before(position), arguments[position].integer);
}

int64_t Case::tensors_before(size_t position) const {
  int64_t count = 0;
  for (const Argument& earlier : std::span(arguments).first(position)) {
    if (earlier.kind == Argument::Kind::Tensors) count += earlier.integer;
  }
  return count;
}

bool Case::is_index(int64_t number) const {
  return number < input_count() && schema->parameters[owner_of(*this, number)].holds_indices;
}

bool Case::is_mask(int64_t number) const {
  return number < input_count() && schema->parameters[owner_of(*this, number)].is_mask;
}

bool Case::steers(int64_t number) const {
  if (number >= input_count()) return false;
  const Parameter& parameter = schema->parameters[owner_of(*this, number)];
  return parameter.holds_indices || parameter.is_mask || parameter.is_side;
}

Ints Case::updated_inputs() const {
  Ints numbers;
  for (size_t position = 0; position < arguments.size(); ++position) {
    if (schema->parameters[position].is_updated) numbers.push_back(tensors_before(position));
  }
  return numbers;
}

std::string Case::tensor_name(int64_t number) const {
  if (number >= input_count()) {
    return schema->has_several_outs() ? concat("out.", number - input_count()) : "out";
  }
  const size_t position = owner_of(*this, number);
  const Parameter& parameter = schema->parameters[position];
  if (parameter.role != Role::TensorList) return parameter.name;
  return concat(parameter.name, ".", number - tensors_before(position));
}

void Case::set(std::string_view name, Argument value) {
  arguments[position_of(name)] = std::move(value);
}

void Case::set_tensors(std::string_view name, Pooled<Tensor> list) {
  const size_t position = position_of(name);
  const auto place = tensors.erase(tensors.begin() + tensors_before(position),
                                   tensors.begin() + tensors_before(position + 1));
  tensors.insert(place, std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
  arguments[position] = {.kind = Argument::Kind::Tensors, .integer = std::ssize(list)};
}

void Case::set_outs(Pooled<Tensor> list) {
  if (schema->is_in_place) return;
  tensors.resize(input_count());
  tensors.insert(tensors.end(), std::make_move_iterator(list.begin()),
                 std::make_move_iterator(list.end()));
  has_out = true;
}

Wide Case::bytes() const {
  Wide total = 0;
  for (const Tensor& tensor : tensors) {
    total += tensor.capacity_bytes() + (tensor.alias ? magnitude(tensor.alias->offset_bytes) : 0);
    if (tensor.strides.empty() || tensor.numel() == 0) continue;
    // A kernel may look at every entry of an index, though it is the same one.
    const Wide elements = schema->reads_every_element || is_index(&tensor - tensors.data())
                              ? tensor.numel()
                              : product(tensor.stepped_sizes());
    total += times(std::max<Wide>(elements - tensor.capacity(), 0), element_bytes(tensor.dtype));
  }
  return total;
}

bool may_share_storage(const Case& call, int64_t input) {
  const Tensor& tensor = call.tensors[input];
  return tensor.alias && !call.is_index(input) && !call.is_index(tensor.alias->tensor) &&
         tensor.dtype == call.tensors[tensor.alias->tensor].dtype &&
         tensor.alias->offset_bytes % element_bytes(tensor.dtype) == 0;
}

Address address_of(const Case& call, int64_t number) {
  Address address{number, 0};
  while (const auto& alias = call.tensors[address.root].alias) {
    address = {alias->tensor, address.offset_bytes + alias->offset_bytes};
  }
  return address;
}

std::optional<ByteRange> range_from(const Case& call, int64_t origin, int64_t tensor, Wide bytes) {
  const Address from = address_of(call, origin);
  const Address own = address_of(call, tensor);
  if (from.root != own.root) return std::nullopt;
  const Wide start = own.offset_bytes - from.offset_bytes;
  return ByteRange{wrapped(start), wrapped(start + bytes)};
}

void mend_attributes(Case& call) {
  const int64_t inputs = call.input_count();
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    Tensor& tensor = call.tensors[number];
    const bool is_out = number >= inputs;
    if (tensor.absent) tensor = absent_tensor();
    if (!is_out || !tensor.dynamic || tensor.rank() == 0) tensor.spare = 0;
    if (tensor.alias &&
        (tensor.null || tensor.alias->tensor >= number || call.tensors[tensor.alias->tensor].null ||
         (!is_out && !may_share_storage(call, number)))) {
      tensor.alias.reset();
    }
    if (tensor.alias || tensor.null) tensor.offset_bytes = 0;
    if (tensor.is_view()) mend_view(tensor, is_out);
    const bool is_whole = is_integer(tensor.dtype) || tensor.dtype == Dtype::Bool;
    if (tensor.has_contents() && (is_out || tensor.alias || (!is_whole && call.is_index(number)))) {
      tensor.values.clear();
      tensor.fill.reset();
    }
    mend_values(tensor);
    if (tensor.dtype == Dtype::Bool && call.is_index(number)) {
      for (int64_t& truth : tensor.values) truth = std::min<int64_t>(truth, 1);
    }
  }
}

}  // namespace stridewise::suite
