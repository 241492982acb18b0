// Properties of the ways to make and resize a tensor.
//
// The gate judges the tensors that Metadata::make() gives, by the kernels' answers to them. Those
// made in any other way must be the same.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "properties/generators/library_tensors.h"
#include "properties/generators/tensors.h"

namespace stridewise::suite {
namespace {

// The tensor that the gate would make.
struct Model {
  explicit Model(const Metadata& given) : impl(given.make()) {}
  const stridewise::Tensor* operator->() const { return &tensor; }
  bool is_malformed() const { return static_cast<bool>(impl.defect()); }
  bool is_usable() const {
    return !is_malformed() && (tensor.const_data_ptr() != nullptr || tensor.numel() == 0);
  }

  TensorImpl impl;
  stridewise::Tensor tensor{&impl};
};

// ExecuTorch's form, which keeps the addresses of these arrays.
struct OverArrays {
  OverArrays(const Metadata& given, ArrayRef<StridesType> given_strides)
      : sizes(given.sizes),
        strides(given_strides.begin(), given_strides.end()),
        impl(given.type, std::ssize(sizes), sizes.data(), nullptr, given.order.data(),
             strides.data(), given.dynamism) {
    impl.set_data(given.data);
  }

  std::vector<SizesType> sizes;
  std::vector<StridesType> strides;
  TensorImpl impl;
  stridewise::Tensor tensor{&impl};
};

bool is_made_as(const stridewise::Tensor& tensor, const Metadata& given) {
  const Model model(given);
  if (model.is_malformed()) {
    return tensor.defect() && tensor.rank() == 0 && tensor.numel() == 0 && tensor.nbytes() == 0 &&
           tensor.capacity() == 0 && tensor.const_data_ptr() == nullptr;
  }
  return !tensor.defect() && tensor.dim() == std::ssize(given.sizes) &&
         tensor.sizes().equals(given.sizes) && tensor.dim_order().equals(given.order) &&
         tensor.strides() == model->strides() && tensor.numel() == model->numel() &&
         tensor.dtype() == given.type && tensor.const_data_ptr() == given.data &&
         tensor.shape_dynamism() == given.dynamism;
}

// ExecuTorch's form has one length for all its arrays.
rc::Gen<Tensor> tensors_with_one_length() {
  return rc::gen::suchThat(any_tensors(), [](const Tensor& tensor) {
    return tensor.order.size() == tensor.sizes.size();
  });
}

RC_GTEST_PROP(TensorOverArrays, IsTheSameWithOrWithoutStrides, ()) {
  const Metadata given(*tensors_with_one_length());
  RC_ASSERT(is_made_as(OverArrays(given, {}).tensor, given));
  RC_ASSERT(is_made_as(OverArrays(given, Model(given)->strides()).tensor, given));
}

RC_GTEST_PROP(TensorOverArrays, MayHaveNullSizesJustAtRankZero, ()) {
  const Metadata given(*tensors());
  const TensorImpl impl(given.type, std::ssize(given.sizes), nullptr);
  RC_ASSERT(!impl.defect() == given.sizes.empty());
}

RC_GTEST_PROP(TensorOverArrays, NeedsARightStrideJustWhereThereIsAStepToTake, ()) {
  const Metadata given(*tensors());
  const Model model(given);
  for (size_t dim = 0; dim < model->rank(); ++dim) {
    std::vector<StridesType> strides(model->strides().begin(), model->strides().end());
    strides[dim] ^= 1;
    const bool has_no_step = model->size(dim) == 1 || model->numel() == 0;
    RC_ASSERT(!OverArrays(given, strides).impl.defect() == has_no_step);
  }
}

RC_GTEST_PROP(TensorCapacity, MustHoldEveryElement, ()) {
  const Metadata given(*tensors());
  const auto is_well_formed = [&](int64_t capacity) {
    return !TensorImpl(given.type, given.sizes, given.data, given.order, given.dynamism, capacity)
                .defect();
  };
  RC_ASSERT(is_well_formed(Model(given)->numel()));
  RC_ASSERT_FALSE(is_well_formed(Model(given)->numel() - 1));
}

RC_GTEST_PROP(TensorResize, GivesTheNewSizesIfItMayAndElseChangesNothing, ()) {
  const Tensor tensor = *tensors_with_one_length();
  const Ints sizes = *rc::gen::oneOf(
      rc::gen::just(tensor.sizes), rc::gen::just(Ints(tensor.sizes.rbegin(), tensor.sizes.rend())),
      any_shapes(tensor.rank()), any_shapes(tensor.rank() + 1));
  const Metadata given(tensor);
  Metadata wanted = given;
  wanted.sizes.assign(sizes.begin(), sizes.end());
  const Model before(given);
  const Model after(wanted);
  const bool allowed = !before.is_malformed() && !after.is_malformed() &&
                       after->numel() <= before->numel() &&
                       (tensor.dynamic || sizes == tensor.sizes);

  const OverArrays made(given, before->strides());
  RC_ASSERT((resize_tensor(made.tensor, wanted.sizes) == Error::Ok) == allowed);
  RC_ASSERT(is_made_as(made.tensor, allowed ? wanted : given));
  if (before.is_malformed()) return;
  RC_ASSERT(ints_of(made.tensor.sizes()) == ints_of(made.sizes));
  RC_ASSERT(ints_of(made.tensor.strides()) == ints_of(made.strides));
  RC_ASSERT(made.tensor.capacity() == before->numel());
}

RC_GTEST_PROP(ManagedTensors, AreCreatedJustWhenUsableAndWithinTheirData, ()) {
  const Metadata given(*any_tensors());
  const Model model(given);
  const auto create = [&](size_t bytes) {
    return ManagedTensor::create(given.data, bytes, given.sizes, given.type, given.order,
                                 given.dynamism);
  };
  if (model->nbytes() > 0) RC_ASSERT_FALSE(create(model->nbytes() - 1).ok());

  auto made = create(model->nbytes());
  RC_ASSERT(made.ok() == model.is_usable());
  RC_ASSERT((made.error() == Error::Ok) == made.ok());
  RC_ASSERT((*made.message() == '\0') == made.ok());
  if (!made.ok()) return;
  const ManagedTensor managed = *std::move(made);
  RC_ASSERT(is_made_as(managed.get_tensor(), given));
}

RC_GTEST_PROP(ManagedTensors, KeepTheirTensorOrTheirErrorThroughMoves, ()) {
  Tensor tensor = *any_tensors();
  tensor.order = ascending(tensor.rank());
  tensor.dynamic = true;
  const Metadata given(tensor);

  ManagedTensor first(given.data, given.sizes, given.type);
  const TensorImpl* const impl = first.get_tensor().unsafeGetTensorImpl();
  ManagedTensor second = std::move(first);
  // NOLINTNEXTLINE(*use-after-move,*cplusplus.Move): what is left behind is under test.
  const bool says_it_moved = first.error() != Error::Ok && *first.error_message() != '\0';
  RC_ASSERT(says_it_moved);
  first = std::move(second);
  ManagedTensor& itself = first;
  first = std::move(itself);

  const bool usable = Model(given).is_usable();
  RC_ASSERT(first.get_tensor().unsafeGetTensorImpl() == impl);
  RC_ASSERT((first.error() == Error::Ok) == usable);
  RC_ASSERT((*first.error_message() == '\0') == usable);
  if (usable) RC_ASSERT(is_made_as(first.get_tensor(), given));
}

}  // namespace
}  // namespace stridewise::suite
