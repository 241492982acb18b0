#include "oracles/spec/overlap.h"

namespace stridewise::suite {
namespace {

// The bytes from a tensor's first element to the end of its last.
struct Footprint {
  int64_t root;
  Wide start;
  Wide end;

  bool meets(const Footprint& other) const {
    return root == other.root && std::max(start, other.start) < std::min(end, other.end);
  }
};

Footprint footprint_of(const Case& call, int64_t number, Wide bytes) {
  const auto [root, offset] = address_of(call, number);
  const Tensor& tensor = call.tensors[number];
  return {root, offset + Wide{tensor.start} * element_bytes(tensor.dtype), offset + bytes};
}

Footprint footprint_of(const Case& call, int64_t number) {
  return footprint_of(call, number, call.tensors[number].capacity_bytes());
}

std::vector<Wide> sorted_addresses(const Case& call, int64_t number) {
  const Tensor& tensor = call.tensors[number];
  const Wide storage = address_of(call, number).offset_bytes;
  std::vector<Wide> addresses(static_cast<size_t>(tensor.numel()));
  Index at(tensor.rank());
  for (Wide& address : addresses) {
    address = storage + Wide{tensor.offset_of(at)} * element_bytes(tensor.dtype);
    at.advance(tensor.sizes);
  }
  std::ranges::sort(addresses);
  return addresses;
}

bool repeats_an_element(const Case& call) {
  const Tensor& self = call.tensors[0];
  Wide spanned = 1;
  bool is_nested = true;
  for (size_t place = self.strides.size(); place-- > 0;) {
    const int64_t dim = self.order[place];
    is_nested &= self.sizes[dim] == 1 || self.strides[dim] >= spanned;
    spanned += times(self.sizes[dim] - 1, self.strides[dim]);
  }
  if (is_nested) return false;
  if (self.numel() > kMostListedElements) return true;
  const std::vector<Wide> addresses = sorted_addresses(call, 0);
  return std::ranges::adjacent_find(addresses) != addresses.end();
}

bool shares_an_element(const Case& call, int64_t other) {
  if (call.tensors[0].numel() + call.tensors[other].numel() > kMostListedElements) return true;
  const std::vector<Wide> written = sorted_addresses(call, 0);
  return std::ranges::any_of(sorted_addresses(call, other), [&](Wide address) {
    return std::ranges::binary_search(written, address);
  });
}

}  // namespace

bool outs_overlap(const Case& call, std::span<const Wide> out_bytes) {
  const int64_t inputs = call.input_count();
  std::vector<Footprint> earlier;
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Footprint own = number < inputs ? footprint_of(call, number)
                                          : footprint_of(call, number, out_bytes[number - inputs]);
    if (number >= inputs &&
        std::ranges::any_of(earlier, [&](auto& each) { return own.meets(each); })) {
      return true;
    }
    earlier.push_back(own);
  }
  return false;
}

InPlaceOverlap in_place_overlap(const Case& call) {
  const Tensor& self = call.tensors[0];
  if (self.numel() == 0) return InPlaceOverlap::None;
  if (repeats_an_element(call)) return InPlaceOverlap::Harmful;
  const Footprint written = footprint_of(call, 0);
  InPlaceOverlap found = InPlaceOverlap::None;
  for (int64_t number = 1; number < call.input_count(); ++number) {
    const Tensor& other = call.tensors[number];
    const Footprint read = footprint_of(call, number);
    if (!read.meets(written)) continue;
    const Ints own = strides_of(self);
    const Ints its = strides_of(other);
    const bool is_self = read.start == written.start && other.sizes == self.sizes &&
                         std::ranges::all_of(ascending(self.rank()), [&](int64_t dim) {
                           return self.sizes[dim] == 1 || own[dim] == its[dim];
                         });
    if (!is_self && shares_an_element(call, number)) return InPlaceOverlap::Harmful;
    found = InPlaceOverlap::Harmless;
  }
  return found;
}

}  // namespace stridewise::suite
