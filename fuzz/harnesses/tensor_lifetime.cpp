// Sequences of create, take a handle, move, resize, index and drop, against a model of the tensor.
#include <stridewise/stridewise.h>

#include <optional>

#include "fuzz/harnesses/bytes_to_metadata.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/case/index.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {
namespace {

constexpr size_t kAccessorRank = 3;
constexpr int kMostSteps = 64;

// One live tensor, with a handle and an accessor from earlier in its life.
struct Life {
  std::vector<int32_t> data;
  ManagedTensor owner;
  stridewise::Tensor handle;
  Tensor model;
  Wide capacity;
  std::optional<TensorAccessor<int32_t, kAccessorRank>> accessor;
  Ints accessor_sizes;
};

std::optional<Life> create(FuzzedDataProvider& bytes) {
  const size_t rank =
      bytes.ConsumeBool() ? bytes.ConsumeIntegralInRange<size_t>(0, 17) : kAccessorRank;
  const std::vector<SizesType> sizes = take_sizes(bytes, rank);
  const std::vector<DimOrderType> order = take_order(bytes, rank);
  const Tensor model{
      .sizes = widened(sizes), .order = widened(order), .dynamic = !bytes.ConsumeBool()};
  const Wide room = std::min<Wide>(model.numel(), 4096) - (take_rare_event(bytes) ? 1 : 0);
  std::vector<int32_t> data(static_cast<size_t>(std::max<Wide>(room, 0)));

  Result<ManagedTensor> made = ManagedTensor::create(
      data.data(), data.size() * sizeof(int32_t), sizes, ScalarType::Int, order,
      model.dynamic ? TensorShapeDynamism::DYNAMIC_BOUND : TensorShapeDynamism::STATIC);
  const bool valid = rank <= kMaxRank && !any_negative(sizes) &&
                     is_permutation(model.order, model.rank()) &&
                     fits_int32(model.sizes, model.order) && model.numel() <= std::ssize(data);
  require(made.ok() == valid, "a tensor is made just when it is well-formed and fits its data");
  if (!valid) return std::nullopt;
  const stridewise::Tensor handle = made->get_tensor();
  return Life{std::move(data), std::move(*made), handle, model, model.numel()};
}

void resize(FuzzedDataProvider& bytes, Life& life) {
  const size_t rank = life.model.sizes.size() + (take_rare_event(bytes) ? 1 : 0);
  const std::vector<SizesType> sizes = take_sizes(bytes, rank);
  const Ints wanted = widened(sizes);
  const bool allowed = rank == life.model.sizes.size() && !any_negative(sizes) &&
                       (life.model.dynamic || wanted == life.model.sizes) &&
                       product(sizes) <= life.capacity && fits_int32(wanted, life.model.order);
  require((resize_tensor(life.owner.get_tensor(), sizes) == Error::Ok) == allowed,
          "a resize is accepted just when it is allowed");
  if (allowed) life.model.sizes = wanted;
}

void take_accessor(Life& life) {
  require(!make_tensor_accessor<float, kAccessorRank>(life.handle).ok(), "the dtype is checked");
  auto made = make_tensor_accessor<int32_t, kAccessorRank>(life.handle);
  require(made.ok() == (life.model.rank() == kAccessorRank && !life.data.empty()),
          "an accessor is given just for the right rank and data that is not null");
  if (!made.ok()) return;
  life.accessor = *made;
  life.accessor_sizes = life.model.sizes;
}

void index(FuzzedDataProvider& bytes, Life& life) {
  if (!life.accessor || product(life.accessor_sizes) == 0) return;
  const Index at = Index::at_position(
      bytes.ConsumeIntegralInRange<int64_t>(0, wrapped(product(life.accessor_sizes)) - 1),
      life.accessor_sizes);
  int32_t& element = (*life.accessor)[at[0]][at[1]][at[2]];
  require(&element == &life.data.at(at.offset_in(life.accessor_sizes, life.model.order)),
          "an accessor keeps to the layout that it was made for");
  ++element;
}

void move_away_and_back(Life& life) {
  ManagedTensor elsewhere = std::move(life.owner);
  // NOLINTNEXTLINE(bugprone-use-after-move): what is left behind is under test.
  require(static_cast<bool>(life.owner.get_tensor().defect()), "a moved-from tensor is malformed");
  life.owner = std::move(elsewhere);
}

void check_handle(const Life& life) {
  require(widened(life.handle.sizes()) == life.model.sizes &&
              widened(life.handle.dim_order()) == life.model.order &&
              widened(life.handle.strides()) == strides_of(life.model.sizes, life.model.order) &&
              life.handle.numel() == life.model.numel(),
          "the first handle sees every change");
}

}  // namespace
}  // namespace stridewise::suite

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace stridewise::suite;
  FuzzedDataProvider bytes(data, size);
  std::optional<Life> lives[2];
  for (int step = 0; step < kMostSteps && bytes.remaining_bytes() > 0; ++step) {
    std::optional<Life>& life = lives[bytes.ConsumeBool() ? 1 : 0];
    enum { Create, Resize, TakeAccessor, IndexIt, Move, Swap, Drop };
    const int action = life ? bytes.ConsumeIntegralInRange<int>(Create, Drop) : Create;
    if (action == Create) life = create(bytes);
    if (action == Resize) resize(bytes, *life);
    if (action == TakeAccessor) take_accessor(*life);
    if (action == IndexIt) index(bytes, *life);
    if (action == Move) move_away_and_back(*life);
    if (action == Swap) std::swap(lives[0], lives[1]);
    if (action == Drop) life.reset();
    for (const std::optional<Life>& each : lives) {
      if (each) check_handle(*each);
    }
  }
  return 0;
}
