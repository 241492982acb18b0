#include "oracles/target/case_memory.h"

#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/target/byte_ranges.h"

namespace stridewise::suite {
namespace {

std::string relative_to(const std::string& name, const void* start, int64_t bytes,
                        const void* address) {
  const auto offset = static_cast<int64_t>(static_cast<intptr_t>(
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start)));
  if (offset < 0) return concat("byte ", -offset, " before the start of ", name);
  if (offset < bytes) return concat("byte ", offset, " of ", name);
  return concat("byte ", offset - bytes + 1, " past the end of ", name);
}

}  // namespace

std::byte* CaseMemory::take(Use use, const GuardedBuffer::Request& request, Placement placement) {
  if (uses_.size() == buffers_.size()) buffers_.emplace_back();
  uses_.push_back(use);
  const Dtype dtype = use.is_list ? Dtype::Int64 : call_->tensors[use.number].dtype;
  const int64_t number_bytes =
      element_bytes(dtype) / (category(dtype) == Category::Complex ? 2 : 1);
  blocks_.push_back({buffers_[uses_.size() - 1].place(request, placement), request,
                     static_cast<size_t>(number_bytes)});
  return blocks_.back().data;
}

void CaseMemory::place_with_aliases(int64_t root, Placement placement, int64_t read_padding_bytes) {
  const Tensor& tensor = call_->tensors[root];
  const int64_t last = has_alias_ ? placed_count_ - 1 : root;
  Wide start = 0;
  Wide end = 0;
  for (int64_t number = root; number <= last; ++number) {
    const Address address = address_of(*call_, number);
    if (address.root != root) continue;
    start = std::min(start, address.offset_bytes);
    end = std::max(end, address.offset_bytes + call_->tensors[number].capacity_bytes());
  }
  const int64_t alignment =
      tensor.offset_bytes != 0 ? kAlignmentBytes : element_bytes(tensor.dtype);
  const int64_t remainder =
      (wrapped(start) % alignment + alignment + tensor.offset_bytes) % alignment;
  std::byte* block = take({false, root},
                          {.bytes = static_cast<size_t>(end - start),
                           .readable_padding_bytes = static_cast<size_t>(
                               root < call_->input_count() ? read_padding_bytes : 0),
                           .alignment = static_cast<size_t>(alignment),
                           .remainder = static_cast<size_t>(remainder)},
                          placement);
  for (int64_t number = root; number <= last; ++number) {
    const Address address = address_of(*call_, number);
    if (address.root == root) data_[number] = block + wrapped(address.offset_bytes - start);
  }
}

void CaseMemory::place(const Case& call, Placement placement, int64_t read_padding_bytes,
                       bool with_outs) {
  call_ = &call;
  placed_count_ = with_outs ? std::ssize(call.tensors) : call.input_count();
  has_alias_ = has_alias(call);
  uses_.clear();
  blocks_.clear();
  data_.assign(call.tensors.size(), nullptr);
  ints_.assign(call.arguments.size(), nullptr);
  for (int64_t number = 0; number < placed_count_; ++number) {
    const Tensor& tensor = call.tensors[number];
    if (!tensor.null && !tensor.alias) place_with_aliases(number, placement, read_padding_bytes);
  }
  for (int64_t position = 0; position < std::ssize(call.arguments); ++position) {
    const Argument& argument = call.arguments[position];
    if (argument.kind != Argument::Kind::Ints) continue;
    auto* copy = reinterpret_cast<int64_t*>(
        take({true, position}, {.bytes = argument.ints.size() * 8, .alignment = 8}, placement));
    std::ranges::copy(argument.ints, copy);
    ints_[position] = copy;
  }
}

void CaseMemory::seal() {
  for (size_t i = 0; i < uses_.size(); ++i) buffers_[i].seal();
}

void CaseMemory::unseal() {
  for (size_t i = 0; i < uses_.size(); ++i) buffers_[i].unseal();
}

const std::byte* CaseMemory::find_stray_write() const {
  for (size_t i = 0; i < uses_.size() && !uses_[i].is_list; ++i) {
    const std::span<const std::byte> window = buffers_[i].window();
    const int64_t root = uses_[i].number;
    Pooled<ByteRange> tensors;
    for (int64_t number = root; number < (has_alias_ ? placed_count_ : root + 1); ++number) {
      if (address_of(*call_, number).root != root) continue;
      const int64_t start = data_[number] - window.data();
      tensors.push_back({start, start + wrapped(call_->tensors[number].capacity_bytes())});
    }
    const auto found = find_outside({0, std::ssize(window)}, std::move(tensors),
                                    [&](ByteRange gap) { return find_written_in(window, gap); });
    if (found) return &window[*found];
  }
  return nullptr;
}

int64_t CaseMemory::block_near(const void* address) const {
  for (int64_t i = 0; i < std::ssize(blocks_); ++i) {
    if (buffers_[i].surrounds(address)) return i;
  }
  return -1;
}

std::optional<std::string> CaseMemory::describe(const void* address) const {
  for (size_t i = 0; i < uses_.size(); ++i) {
    if (!buffers_[i].surrounds(address)) continue;
    int64_t number = uses_[i].number;
    if (uses_[i].is_list) {
      return relative_to(std::string(call_->schema->parameters[number].name), ints_[number],
                         std::ssize(call_->arguments[number].ints) * 8, address);
    }
    // Among aliases, the one that starts last before the address.
    for (int64_t other = number + 1; other < placed_count_; ++other) {
      const bool nearer =
          data_[other] <= address && (data_[other] > data_[number] || data_[number] > address);
      if (address_of(*call_, other).root == uses_[i].number && nearer) number = other;
    }
    return relative_to(call_->tensor_name(number), data_[number],
                       wrapped(call_->tensors[number].capacity_bytes()), address);
  }
  return std::nullopt;
}

}  // namespace stridewise::suite
