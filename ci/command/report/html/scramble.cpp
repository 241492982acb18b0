#include "ci/command/report/html/scramble.h"

#include <charconv>
#include <unordered_map>

#include "oracles/case/text.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/guarded_buffer.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostShownInputs = 8;

// Tracing takes a copy of the inputs, and visits each of their elements.
constexpr Wide kMostTracedBytes = Wide{64} << 20;

Bytes bytes_of_hex(std::string_view hex) {
  Bytes bytes;
  for (size_t i = 0; i + 2 <= hex.size(); i += 2) {
    uint8_t byte = 0;
    std::from_chars(&hex[i], &hex[i] + 2, byte, 16);
    bytes.push_back(std::byte{byte});
  }
  return bytes;
}

bool is_small_enough(const Case& call) {
  Wide bytes = 0;
  for (const Tensor& input : call.inputs())
    bytes += std::max(input.capacity_bytes(), input.numel());
  return bytes <= kMostTracedBytes;
}

// The inputs as the failed call got them, seen as elements of an out's dtype.
class Sources {
 public:
  Sources(const Case& call, const Expectation& expectation, int pass, Dtype dtype)
      : call_(call), expectation_(expectation), dtype_(dtype), width_(element_bytes(dtype)) {
    fill_inputs(call, pass, contents_);
    for (int64_t input = 0; input < call.input_count(); ++input) {
      first_numbers_.push_back(first_numbers_.back() + count_of(input));
    }
  }

  Scramble::Cell cell(const Element& element) const {
    if (element.tensor == nullptr) return {Scramble::kFill, "the fill value"};
    const int64_t input = element.tensor - call_.tensors.data();
    return {first_numbers_[input] + element.at.position_in(element.tensor->sizes),
            concat(call_.tensor_name(input), element.at.to_ints())};
  }

  bool is_held_in(const Element& element, const std::byte* bits) const {
    if (element.tensor == nullptr) return is_conversion_of(expectation_.fill, dtype_, bits);
    const Tensor& tensor = *element.tensor;
    const std::byte* own = at(&tensor - call_.tensors.data(), tensor.offset_of(element.at));
    // A copy may keep a true that is not 1, or make it 1.
    if (tensor.dtype == Dtype::Bool && dtype_ == Dtype::Bool && *own != std::byte{0})
      return *bits == *own || *bits == std::byte{1};
    return tensor.dtype == dtype_ ? std::equal(own, own + width_, bits)
                                  : is_conversion_of(decode(tensor.dtype, own), dtype_, bits);
  }

  // For each element of `results`, the one input element that has its bits, if there is one alone.
  std::vector<std::optional<Element>> holders(const Bytes& results) const {
    struct Match {
      int64_t count = 0;
      Element element{};
    };
    std::unordered_map<std::string_view, Match> matches;
    for (size_t start = 0; start < results.size(); start += width_) matches[key(&results[start])];
    for (int64_t input = 0; input < call_.input_count(); ++input) {
      const Tensor& tensor = call_.tensors[input];
      Index index(tensor.rank());
      for (int64_t left = count_of(input); left > 0; --left, index.advance(tensor.sizes)) {
        std::byte converted[16];
        const std::byte* bits = at(input, tensor.offset_of(index));
        if (tensor.dtype != dtype_) {
          if (!encode(decode(tensor.dtype, bits), dtype_, converted)) continue;
          bits = converted;
        }
        const auto match = matches.find(key(bits));
        if (match == matches.end()) continue;
        // An expanded view shows one element of its storage many times.
        Match& each = match->second;
        if (each.element.tensor == &tensor &&
            tensor.offset_of(each.element.at) == tensor.offset_of(index))
          continue;
        if (each.count++ == 0) each.element = {&tensor, index};
      }
    }
    std::vector<std::optional<Element>> found;
    for (size_t start = 0; start < results.size(); start += width_) {
      const Match& match = matches[key(&results[start])];
      found.push_back(match.count == 1 ? std::optional(match.element) : std::nullopt);
    }
    return found;
  }

  std::vector<Scramble::Stretch> stretches() const {
    std::vector<Scramble::Stretch> all;
    if (first_numbers_.back() > Excerpt::kMostElements) return all;
    for (int64_t input = 0; input < call_.input_count(); ++input) {
      if (count_of(input) == 0) continue;
      const Tensor& tensor = call_.tensors[input];
      all.push_back({call_.tensor_name(input), tensor.sizes});
      for (int64_t position = 0; position < count_of(input); ++position) {
        const int64_t number = first_numbers_[input] + position;
        all.back().cells.push_back({number, concat("is input element ", number)});
      }
    }
    if (all.size() > kMostShownInputs) all.clear();
    return all;
  }

 private:
  int64_t count_of(int64_t input) const {
    return call_.is_index(input) ? 0 : wrapped(call_.tensors[input].numel());
  }
  const std::byte* at(int64_t input, int64_t offset) const {
    return &contents_[input][offset * element_bytes(call_.tensors[input].dtype)];
  }
  std::string_view key(const std::byte* bits) const {
    return {reinterpret_cast<const char*>(bits), static_cast<size_t>(width_)};
  }

  const Case& call_;
  const Expectation& expectation_;
  Dtype dtype_;
  int64_t width_;
  Contents contents_;
  std::vector<int64_t> first_numbers_{0};
};

}  // namespace

std::optional<Scramble> scramble_of(const FailingCase& failing) {
  const Case& call = failing.call;
  const Scene& scene = failing.failure.scene;
  const Excerpt& excerpt = scene.excerpt;
  if (excerpt.hex.empty() || scene.addresses.empty()) return std::nullopt;

  // A scene may have been read from a file.
  const Expectation expectation = expect(call);
  if (!expectation.is_valid() || excerpt.out < 0 ||
      excerpt.out >= std::ssize(expectation.results) ||
      call.result_tensor(excerpt.out) >= std::ssize(call.tensors) || !is_small_enough(call) ||
      scene.pass < 0 || scene.pass >= fill_passes(call)) {
    return std::nullopt;
  }
  const Result& result = expectation.results[excerpt.out];
  const Dtype dtype = call.tensors[call.result_tensor(excerpt.out)].dtype;
  const Bytes actual = bytes_of_hex(excerpt.hex);
  const int64_t width = element_bytes(dtype);
  const int64_t count = std::ssize(actual) / width;
  if (!result.source || count == 0 || count * width != std::ssize(actual) || excerpt.first < 0 ||
      excerpt.first > product(result.sizes) - count) {
    return std::nullopt;
  }

  const Sources sources(call, expectation, scene.pass, dtype);
  const std::vector<std::optional<Element>> holders = sources.holders(actual);
  const Scramble::Stretch out{call.tensor_name(call.result_tensor(excerpt.out)),
                              result.narrow_sizes(), excerpt.first};
  Scramble scramble{sources.stretches(), out, out};
  for (int64_t i = 0; i < count; ++i) {
    const std::byte* bits = &actual[i * width];
    const Index at = Index::at_position(excerpt.first + i, out.sizes);
    const Element from = result.source(at);
    const Scramble::Cell due = sources.cell(from);
    const bool wrong = !sources.is_held_in(from, bits);
    Scramble::Cell held = due;
    const bool is_unwritten = call.schema->is_in_place
                                  ? sources.is_held_in({call.tensors.data(), at}, bits)
                                  : find_written({bits, bits + width}) == nullptr;
    if (wrong && is_unwritten) {
      held = {Scramble::kUnwritten, "what it held before the call"};
    } else if (wrong && holders[i]) {
      held = sources.cell(*holders[i]);
    } else if (wrong) {
      const bool fills = std::ranges::any_of(
          call.schema->parameters, [](const Parameter& each) { return each.role == Role::Scalar; });
      held = fills && sources.is_held_in(fill_value(), bits)
                 ? sources.cell(fill_value())
                 : Scramble::Cell{Scramble::kStranger, describe(decode(dtype, bits))};
    }
    scramble.expected.cells.push_back({due.source, "must hold " + due.note});
    scramble.actual.cells.push_back(
        {held.source, concat("holds ", held.note, wrong ? ", expected " + due.note : ""), wrong});
  }
  return scramble;
}

}  // namespace stridewise::suite
