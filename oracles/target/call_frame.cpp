#include "oracles/target/call_frame.h"

#include <cstring>

#include "oracles/spec/shared_rules.h"
#include "oracles/target/byte_ranges.h"

namespace stridewise::suite {

StridewiseCall& CallFrame::prepare(const Case& call, const Contents& inputs, Setting setting) {
  call_ = &call;
  inputs_ = &inputs;
  returned_.clear();
  memory_.place(call, setting.placement, contract_.declaration().read_padding_bytes,
                !returns_results());
  for (int64_t input = 0; input < std::ssize(inputs); ++input) {
    std::ranges::copy(inputs[input], memory_.data(input));
  }
  StridewiseCall& boxed = boxed_.box(call, memory_, setting.variant);
  boxed.op = contract_.spelling_of(*call.spec).c_str();
  boxed.caller = this;
  boxed.take_result = [](StridewiseCall* made, const StridewiseTensor* result) {
    static_cast<CallFrame*>(made->caller)->take_result(*result);
  };
  sent_ = &boxed;
  return boxed;
}

void CallFrame::set_sealed(bool sealed) {
  boxed_.set_sealed(sealed);
  sealed ? memory_.seal() : memory_.unseal();
}

// Its elements are read only if the case's out could hold them, as it can those of a right result.
void CallFrame::take_result(const StridewiseTensor& result) {
  const size_t place = returned_.size();
  if (place > kMaxListEntries) return;
  const size_t rank = std::min<size_t>(result.rank, kMaxRank + 1);
  Returned& taken = returned_.emplace_back();
  taken.dtype = static_cast<Dtype>(result.dtype & INT8_MAX);
  taken.sizes.assign(result.sizes, result.sizes + rank);
  const Tensor dense = Tensor::of(taken.dtype, taken.sizes);
  taken.strides =
      result.strides != nullptr ? Ints(result.strides, result.strides + rank) : strides_of(dense);
  if (place >= call_->outs().size() || result.data == nullptr) return;
  const Tensor& out = call_->outs()[place];
  if (dense.rank() != out.rank() || dense.numel() > out.capacity() || !metadata_fault(out).empty())
    return;

  const int64_t width = element_bytes(taken.dtype);
  taken.storage.resize(static_cast<size_t>(dense.numel() * width));
  const auto* element = static_cast<const std::byte*>(result.data);
  Index at(dense.rank());
  for (size_t to = 0; to < taken.storage.size(); to += width) {
    std::memcpy(&taken.storage[to], element, width);
    for (size_t level = out.order.size(); level-- > 0;) {
      const int64_t dim = out.order[level];
      const bool carries = ++at[dim] == taken.sizes[dim];
      element += wrapped(Wide{carries ? 1 - taken.sizes[dim] : 1} * taken.strides[dim] * width);
      if (!carries) break;
      at[dim] = 0;
    }
  }
}

// What a tensor that is written in place shares with other inputs is the judge's to look at.
std::optional<MemoryReport::Change> CallFrame::find_changed_input() const {
  const bool is_in_place = call_->schema->is_in_place;
  const Ints updated = call_->updated_inputs();
  for (int64_t input = is_in_place ? 1 : 0; input < std::ssize(*inputs_); ++input) {
    if (contains(updated, input)) continue;
    const std::byte* before = (*inputs_)[input].data();
    const std::byte* after = memory_.data(input);
    Pooled<ByteRange> written;
    if (is_in_place) {
      if (auto self = range_from(*call_, input, 0, call_->tensors[0].capacity_bytes()))
        written.push_back(*self);
    }
    const auto find_change = [&](ByteRange range) -> std::optional<int64_t> {
      if (std::memcmp(before + range.start, after + range.start, range.end - range.start) == 0)
        return std::nullopt;
      return std::mismatch(before + range.start, before + range.end, after + range.start).first -
             before;
    };
    if (auto byte =
            find_outside({0, std::ssize((*inputs_)[input])}, std::move(written), find_change)) {
      return {{input, *byte}};
    }
  }
  return std::nullopt;
}

void CallFrame::observe(Observation& observation) const {
  observation.message = {sent_->message, strnlen(sent_->message, sizeof sent_->message)};
  MemoryReport& report = observation.memory;
  for (int64_t number = 0; number < std::ssize(call_->tensors); ++number) {
    const Tensor& tensor = call_->tensors[number];
    const std::byte* storage = memory_.data(number);
    observation.addresses.push_back(
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(storage) % kAlignmentBytes));
    if (boxed_.metadata_changed(number)) report.changed_metadata.push_back(number);
    if (call_->schema->is_in_place ? number > 0
                                   : number < std::ssize(*inputs_) || returns_results())
      continue;
    observation.outs.push_back({tensor.dtype,
                                boxed_.sizes(number),
                                boxed_.strides(number),
                                {storage, static_cast<size_t>(tensor.capacity_bytes())}});
  }
  for (const int64_t number : call_->updated_inputs()) {
    const Tensor& tensor = call_->tensors[number];
    observation.updated.push_back(
        {tensor.dtype,
         tensor.sizes,
         {},
         {memory_.data(number), static_cast<size_t>(tensor.capacity_bytes())}});
  }
  if (returns_results()) {
    for (const Returned& each : returned_) {
      observation.outs.push_back({each.dtype, each.sizes, each.strides, each.storage});
    }
  }
  report.changed_input = find_changed_input();
  for (size_t position = 0; position < call_->arguments.size(); ++position) {
    const Ints& list = call_->arguments[position].ints;
    if (!std::equal(list.begin(), list.end(), memory_.ints(position)))
      report.changed_list = position;
  }
  if (const std::byte* written = memory_.find_stray_write()) {
    report.stray_write = memory_.describe(written).value_or("a fence");
  }
}

}  // namespace stridewise::suite
