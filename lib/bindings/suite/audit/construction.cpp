// The suite judges the tensors that Description::make() gives, by the kernels' answers to them.
// Those made in any other way must be the same.
#include <stridewise/managed_tensor.h>

#include <algorithm>
#include <utility>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

bool is_made_as(const Tensor& tensor, const Description& given) {
  TensorImpl impl = given.make();
  const Tensor model(&impl);
  if (model.defect()) {
    return tensor.defect() && tensor.rank() == 0 && tensor.numel() == 0 && tensor.nbytes() == 0 &&
           tensor.capacity() == 0 && tensor.const_data_ptr() == nullptr;
  }
  return !tensor.defect() && tensor.dim() == std::ssize(given.sizes) &&
         tensor.sizes().equals(given.sizes) && tensor.dim_order().equals(given.dim_order) &&
         tensor.strides() == model.strides() && tensor.numel() == model.numel() &&
         tensor.dtype() == given.type && tensor.const_data_ptr() == given.data &&
         tensor.shape_dynamism() == given.dynamism;
}

// ExecuTorch's form, which keeps the addresses of these arrays.
struct OverArrays {
  OverArrays(const Description& given, ArrayRef<StridesType> given_strides)
      : sizes(given.sizes),
        strides(given_strides.begin(), given_strides.end()),
        impl(given.type, std::ssize(sizes), sizes.data(), nullptr, given.dim_order.data(),
             strides.data(), given.dynamism) {
    impl.set_data(given.data);
  }

  std::vector<SizesType> sizes;
  std::vector<StridesType> strides;
  TensorImpl impl;
  Tensor tensor{&impl};
};

void audit_resize(const Description& given, const Tensor& model, std::vector<SizesType> sizes) {
  Description wanted = given;
  wanted.sizes = std::move(sizes);
  TensorImpl fresh = wanted.make();
  const bool allowed =
      !model.defect() && !fresh.defect() && Tensor(&fresh).numel() <= model.numel() &&
      (given.dynamism != TensorShapeDynamism::STATIC || wanted.sizes == given.sizes);

  const OverArrays made(given, model.strides());
  require((resize_tensor(made.tensor, wanted.sizes) == Error::Ok) == allowed,
          "a resize is accepted just when it is allowed");
  require(is_made_as(made.tensor, allowed ? wanted : given),
          "a resize gives the new sizes, or changes nothing");
  require(model.defect() || (made.tensor.sizes().equals(made.sizes) &&
                             made.tensor.strides().equals(made.strides) &&
                             made.tensor.capacity() == model.numel()),
          "a resize updates the caller's arrays, and keeps the capacity");
}

void audit_resizes(const Description& given, const Tensor& model) {
  std::vector<SizesType> sizes = given.sizes;
  std::ranges::reverse(sizes);
  audit_resize(given, model, sizes);
  if (!sizes.empty()) {
    sizes[0] ^= 1;
    audit_resize(given, model, sizes);
  }
  sizes.push_back(1);
  audit_resize(given, model, sizes);
}

void audit_callers_arrays(const Description& given, const Tensor& model) {
  const size_t rank = given.sizes.size();
  require(is_made_as(OverArrays(given, {}).tensor, given), "strides may be left out");
  require(rank == 0 || TensorImpl(given.type, std::ssize(given.sizes), nullptr).defect(),
          "null sizes are malformed");
  require(static_cast<bool>(TensorImpl(Defect{}).defect()), "a tensor without sizes is malformed");
  for (size_t dim = 0; dim < model.rank(); ++dim) {
    std::vector<StridesType> strides(model.strides().begin(), model.strides().end());
    strides[dim] ^= 1;
    require(
        !OverArrays(given, strides).impl.defect() == (model.size(dim) == 1 || model.numel() == 0),
        "a stride must be right just where there is a step to take");
  }
}

void audit_managed(const ManagedTensor& managed, const Description& given) {
  TensorImpl model = given.make();
  const bool is_sound = !model.defect() && (given.data != nullptr || Tensor(&model).numel() == 0);
  require(
      (managed.error() == Error::Ok) == is_sound && (*managed.error_message() == '\0') == is_sound,
      "a ManagedTensor says why it is malformed, just if it is");
  require(!is_sound || is_made_as(managed.get_tensor(), given),
          "a ManagedTensor is as it was made");
}

void audit_factory(const Description& given, const Tensor& model) {
  const auto create = [&](size_t bytes) {
    return ManagedTensor::create(given.data, bytes, given.sizes, given.type, given.dim_order,
                                 given.dynamism);
  };
  require(model.nbytes() == 0 || !create(model.nbytes() - 1).ok(), "the data must hold the tensor");
  Result<ManagedTensor> made = create(model.nbytes());
  const bool is_sound = !model.defect() && (given.data != nullptr || model.numel() == 0);
  require(made.ok() == is_sound && (made.error() == Error::Ok) == is_sound &&
              (*made.message() == '\0') == is_sound,
          "a tensor is created just when it is sound, and a refusal says why");
  if (is_sound) audit_managed(*std::move(made), given);
}

void audit_plain_managed(Description given) {
  given.dynamism = TensorShapeDynamism::DYNAMIC_BOUND;
  given.dim_order.resize(given.sizes.size());
  for (size_t dim = 0; dim < given.sizes.size(); ++dim)
    given.dim_order[dim] = static_cast<DimOrderType>(dim);

  ManagedTensor first(given.data, given.sizes, given.type);
  const TensorImpl* const impl = first.get_tensor().unsafeGetTensorImpl();
  ManagedTensor second = std::move(first);
  // NOLINTNEXTLINE(*use-after-move,*cplusplus.Move): what is left behind is under test.
  require(first.error() != Error::Ok && *first.error_message() != '\0', "a moved-from one says so");
  first = std::move(second);
  ManagedTensor& itself = first;
  first = std::move(itself);
  require(first.get_tensor().unsafeGetTensorImpl() == impl, "handles follow a move");
  audit_managed(first, given);
}

}  // namespace

void audit_construction(const Description& given) {
  TensorImpl impl = given.make();
  const Tensor model(&impl);
  audit_factory(given, model);
  audit_plain_managed(given);
  if (given.dim_order.size() != given.sizes.size()) return;
  audit_callers_arrays(given, model);
  audit_resizes(given, model);
  const TensorImpl cramped(given.type, given.sizes, given.data, given.dim_order, given.dynamism,
                           model.numel() - 1);
  require(static_cast<bool>(cramped.defect()), "a capacity must hold every element");
}

}  // namespace stridewise::adapter
