// One call of one operator.
#pragma once

#include <span>
#include <string>

#include "oracles/case/schema.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {

constexpr size_t kMaxLineBytes = size_t{64} << 10;
constexpr int64_t kMaxListEntries = 1024;
constexpr int64_t kDefaultMaxCaseBytes = int64_t{256} << 20;
constexpr int64_t kAlignmentBytes = 64;

struct Spec;

// Asking a Case for a parameter that its schema lacks is a programming error, and throws.
struct Case {
  const Spec* spec = nullptr;
  const Schema* schema = nullptr;  // the spec's
  Pooled<Argument> arguments;      // one for each parameter
  Pooled<Tensor> tensors;          // the inputs in argument order, then the outs
  bool has_out = false;

  size_t position_of(std::string_view parameter) const;
  const Argument& argument(std::string_view name) const { return arguments[position_of(name)]; }
  bool is_none(std::string_view name) const { return argument(name).kind == Argument::Kind::None; }
  int64_t integer(std::string_view name) const { return argument(name).integer; }
  const Ints& ints(std::string_view name) const { return argument(name).ints; }
  const Tensor& tensor(std::string_view name) const { return tensor_list(name).front(); }
  std::span<const Tensor> tensor_list(std::string_view name) const;

  // How many tensors come before the argument at `position`.
  int64_t tensors_before(size_t position) const;
  int64_t input_count() const { return tensors_before(arguments.size()); }
  std::span<const Tensor> inputs() const { return std::span(tensors).first(input_count()); }
  std::span<Tensor> inputs() { return std::span(tensors).first(input_count()); }
  std::span<const Tensor> outs() const { return std::span(tensors).subspan(input_count()); }
  std::span<Tensor> outs() { return std::span(tensors).subspan(input_count()); }

  // The position in `tensors` of the one that takes a result.
  int64_t result_tensor(int64_t result) const {
    return schema->is_in_place ? 0 : input_count() + result;
  }

  // Whether tensors[number] holds indices rather than data.
  bool is_index(int64_t number) const;

  // Whether it holds truths that choose among the data.
  bool is_mask(int64_t number) const;

  // Whether it is an index, a mask or a side input, and so no data.
  bool steers(int64_t number) const;

  // The positions of the inputs that the call writes, beside its outs.
  Ints updated_inputs() const;

  // "self", "tensors.1", "out" or "out.0".
  std::string tensor_name(int64_t number) const;

  void set(std::string_view name, Argument value);
  void set_tensors(std::string_view name, Pooled<Tensor> list);
  void set_outs(Pooled<Tensor> list);  // leaves an in-place call without any

  // The memory that running the call needs. A view whose elements overlap counts as if they did
  // not.
  Wide bytes() const;

  bool operator==(const Case&) const = default;
};

// Calls `visit(integer, role)` for each integer of the arguments and of the index tensors.
template <class CaseType, class Visit>
void for_each_integer(CaseType& call, Visit visit) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    auto& argument = call.arguments[i];
    const Parameter& parameter = call.schema->parameters[i];
    if (is_int(parameter.role) && argument.kind == Argument::Kind::Int) {
      visit(argument.integer, parameter);
    }
    if (is_int_list(parameter.role)) {
      for (auto& entry : argument.ints) visit(entry, parameter);
    }
    if (!parameter.holds_indices) continue;
    for (auto& index : std::span(call.tensors).subspan(call.tensors_before(i), argument.integer)) {
      if (!is_integer(index.dtype)) continue;
      for (auto& entry : index.values) visit(entry, parameter);
    }
  }
}

// Whether an input's alias makes sense: both are data of one dtype, with their elements in step.
bool may_share_storage(const Case& call, int64_t input);

// Where a tensor's storage starts: so many bytes from that of a tensor that is not an alias.
struct Address {
  int64_t root;
  Wide offset_bytes;
};
Address address_of(const Case& call, int64_t number);

struct ByteRange {
  int64_t start;
  int64_t end;
};

// Where the first `bytes` of one tensor's storage lie, counted from another's; nothing if they do
// not share a buffer.
std::optional<ByteRange> range_from(const Case& call, int64_t origin, int64_t tensor, Wide bytes);

// After an edit, drops or adjusts the attributes that no longer make sense (index values of
// another count, an alias of a tensor that is gone), so that the case can be written as text.
void mend_attributes(Case& call);

}  // namespace stridewise::suite
