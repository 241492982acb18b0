// Tensors, dim orders, resizing and accessors, as a user meets them.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <array>
#include <complex>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace stridewise {
namespace {

using Sizes = ArrayRef<SizesType>;
using Order = ArrayRef<DimOrderType>;

template <typename Managed>
concept GivesHandle = requires { std::declval<Managed>().get_tensor(); };
static_assert(GivesHandle<ManagedTensor&> && GivesHandle<const ManagedTensor&>);
static_assert(!GivesHandle<ManagedTensor> && !GivesHandle<const ManagedTensor>);

template <typename Accessor>
concept Writable = requires(Accessor& accessor) { accessor[0][0] = 1.0F; };
static_assert(Writable<TensorAccessor<float, 2>>);
static_assert(!Writable<const TensorAccessor<float, 2>> &&
              !Writable<TensorAccessor<const float, 2>>);
static_assert(!std::is_constructible_v<TensorAccessor<float, 2>, float*>);

template <typename... T>
constexpr bool kStoreTheirDtypes = ((sizeof(T) == element_size(kScalarTypeOf<T>)) && ...);
static_assert(
    kStoreTheirDtypes<bool, uint8_t, int8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                      uint64_t, float, double, Half, BFloat16, Float8_e5m2, Float8_e4m3fn,
                      Float8_e5m2fnuz, Float8_e4m3fnuz, ComplexHalf, ComplexFloat, ComplexDouble>);
static_assert(kScalarTypeOf<const std::complex<double>> == ScalarType::ComplexDouble);

template <ScalarType Type, typename... T>
constexpr bool kStore = ((kScalarTypeOf<T> == Type && sizeof(T) == element_size(Type)) && ...);

// A program's own type, which says what it stores.
struct Ticks {
  static constexpr ScalarType kScalarType = ScalarType::Long;
  int64_t count;
};

TEST(ScalarType, EachCppTypeStoresItsDtype) {
  using Type = ScalarType;
  const bool stores[] = {kStore<Type::Bool, bool>,
                         kStore<Type::Char, int8_t>,
                         kStore<Type::Short, int16_t>,
                         kStore<Type::Int, int32_t>,
                         kStore<Type::Long, int64_t, long long, Ticks>,
                         kStore<Type::Byte, uint8_t>,
                         kStore<Type::UInt16, uint16_t>,
                         kStore<Type::UInt32, uint32_t>,
                         kStore<Type::UInt64, uint64_t>,
                         kStore<Type::Float, float, const float>,
                         kStore<Type::Double, double>,
                         kStore<Type::ComplexHalf, ComplexHalf>,
                         kStore<Type::ComplexFloat, ComplexFloat, std::complex<float>>,
                         kStore<Type::ComplexDouble, ComplexDouble, std::complex<double>>};
  for (const bool& each : stores) EXPECT_TRUE(each) << &each - stores;
}

TEST(ScalarType, JustTheDtypesHaveNames) {
  for (int code = INT8_MIN; code <= INT8_MAX; ++code) {
    const auto type = static_cast<ScalarType>(code);
    EXPECT_EQ(to_string(type) == std::string_view("unknown"), element_size(type) == 0) << code;
  }
}

TEST(Tensor, ItsBytesMustFitTheAddressSpace) {
  const auto with_capacity = [](int64_t capacity) {
    return TensorImpl(ScalarType::Short, {1}, nullptr, std::nullopt, TensorShapeDynamism::STATIC,
                      capacity);
  };
  EXPECT_FALSE(with_capacity(PTRDIFF_MAX / 2).defect());
  EXPECT_TRUE(with_capacity(PTRDIFF_MAX / 2 + 1).defect());
}

TEST(DimOrder, GivesStridesAndComesBack) {
  const SizesType sizes[] = {2, 3, 4, 5};
  const DimOrderType order[] = {0, 2, 3, 1};
  StridesType strides[4];
  DimOrderType recovered[4];
  ASSERT_EQ(dim_order_to_stride(sizes, order, 4, strides), Error::Ok);
  ASSERT_EQ(stride_to_dim_order(strides, 4, recovered), Error::Ok);
  EXPECT_TRUE(Sizes(strides).equals({60, 1, 15, 3}));
  EXPECT_TRUE(Order(recovered).equals(order));
  EXPECT_TRUE(is_channels_last_dim_order(order, 4));
  EXPECT_FALSE(is_contiguous_dim_order(order, 4));
}

TEST(DimOrder, CountsZeroAsOneAndKeepsTiesInOrder) {
  const SizesType sizes[] = {3, 0, 1};
  DimOrderType order[] = {0, 2, 1};
  StridesType strides[3];
  ASSERT_EQ(dim_order_to_stride(sizes, order, 3, strides), Error::Ok);
  EXPECT_TRUE(Sizes(strides).equals({1, 1, 1}));
  ASSERT_EQ(stride_to_dim_order(strides, 3, order), Error::Ok);
  EXPECT_TRUE(is_contiguous_dim_order(order, 3));
}

TEST(DimOrder, RefusesWithoutWriting) {
  const SizesType huge[] = {2, 65536, 32768};
  const SizesType small[] = {2, 2, 2};
  const DimOrderType contiguous[] = {0, 1, 2};
  const DimOrderType repeated[] = {1, 1, 1};
  StridesType strides[] = {7, 7, 7};
  EXPECT_EQ(dim_order_to_stride(huge, contiguous, 3, strides), Error::InvalidArgument);
  EXPECT_EQ(dim_order_to_stride(small, repeated, 3, strides), Error::InvalidArgument);
  EXPECT_EQ(dim_order_to_stride(nullptr, contiguous, 3, strides), Error::InvalidArgument);
  EXPECT_TRUE(Sizes(strides).equals({7, 7, 7}));
}

TEST(Tensor, ResizeUpdatesTheCallersMetadata) {
  float data[6];
  SizesType sizes[] = {2, 3};
  DimOrderType order[] = {1, 0};
  StridesType strides[] = {1, 2};
  TensorImpl impl(ScalarType::Float, 2, sizes, data, order, strides,
                  TensorShapeDynamism::DYNAMIC_BOUND);
  const Tensor tensor(&impl);
  ASSERT_EQ(resize_tensor(tensor, {5, 1}), Error::Ok);
  EXPECT_EQ(tensor.nbytes(), 20U);
  EXPECT_TRUE(Sizes(sizes).equals({5, 1}));
  EXPECT_TRUE(Sizes(strides).equals({1, 5}));
  EXPECT_EQ(resize_tensor(tensor, std::vector<int64_t>{3, 2}), Error::Ok);
  EXPECT_EQ(tensor.numel(), 6);
}

TEST(Tensor, ABracedListIsSizesWhateverTheTypeOfTheData) {
  int32_t data[] = {7, 7, 7};
  SizesType three = 3;
  const auto expect_sizes = [](TensorImpl impl, Sizes sizes, const void* address) {
    EXPECT_FALSE(impl.defect());
    EXPECT_EQ(Tensor(&impl).sizes(), sizes);
    EXPECT_EQ(Tensor(&impl).const_data_ptr(), address);
  };
  expect_sizes(TensorImpl(ScalarType::Int, {1}, data), {1}, data);
  expect_sizes(TensorImpl(ScalarType::Int, {three}, data), {3}, data);
  expect_sizes(TensorImpl(ScalarType::Int, {0}, data), {0}, data);
  expect_sizes(TensorImpl(ScalarType::Int, {}, data), {}, data);
  expect_sizes(TensorImpl(ScalarType::Int, {1}, data, {0}), {1}, data);
  expect_sizes(TensorImpl(ScalarType::Int, {1}, data, {}), {1}, data);
  expect_sizes(TensorImpl(ScalarType::Float, {3}, nullptr), {3}, nullptr);
  expect_sizes({ScalarType::Int, {1}, data}, {1}, data);

  const ManagedTensor managed(data, {1}, ScalarType::Int);
  expect_sizes(*managed.get_tensor().unsafeGetTensorImpl(), {1}, data);
  const auto created = ManagedTensor::create(data, sizeof data, {1}, ScalarType::Int, {0});
  expect_sizes(*created->get_tensor().unsafeGetTensorImpl(), {1}, data);

  expect_sizes(TensorImpl(ScalarType::Int, 1, &three, data), {3}, data);
  expect_sizes(TensorImpl(ScalarType::Int, size_t{1}, &three), {3}, nullptr);
}

TEST(Tensor, RefusedResizeChangesNothing) {
  float data[6];
  const ManagedTensor managed(data, {2, 3}, ScalarType::Float);
  const Tensor tensor = managed.get_tensor();
  EXPECT_EQ(resize_tensor(tensor, {7, 1}), Error::InvalidArgument);
  EXPECT_EQ(resize_tensor(tensor, {6}), Error::InvalidArgument);
  EXPECT_EQ(resize_tensor(tensor, {-2, -3}), Error::InvalidArgument);
  EXPECT_EQ(resize_tensor(tensor, std::array<int64_t, 2>{1LL << 32, 0}), Error::InvalidArgument);
  EXPECT_TRUE(tensor.sizes().equals({2, 3}));

  TensorImpl fixed(ScalarType::Float, {2, 3}, data);
  EXPECT_EQ(resize_tensor(Tensor(&fixed), {2, 3}), Error::Ok);
  EXPECT_EQ(resize_tensor(Tensor(&fixed), {3, 2}), Error::InvalidArgument);
}

TEST(Tensor, BadMetadataMakesAMalformedTensor) {
  float data[6];
  SizesType sizes[] = {2, 3};
  StridesType gapped[] = {4, 1};
  constexpr ScalarType kFloat = ScalarType::Float;
  TensorImpl malformed[] = {
      {kFloat, {2, -3}, data},
      {kFloat, std::vector<SizesType>(17, 1), data},
      {kFloat, {2, 3}, data, {1, 1}},
      {kFloat, {2, 3}, data, {0, 2}},
      {kFloat, {2, 3}, data, {0}},
      {kFloat, {0, 65536, 32768}, data},
      {static_cast<ScalarType>(12), {2, 3}, data},
      {ScalarType::ComplexDouble, {INT32_MAX, INT32_MAX}, data},
      {kFloat, -1, sizes, data},
      {kFloat, 2, nullptr, data},
      {kFloat, 2, sizes, data, nullptr, gapped},
      TensorImpl(Defect{}),
  };
  for (TensorImpl& impl : malformed) {
    SCOPED_TRACE(&impl - malformed);
    EXPECT_TRUE(impl.defect());
    EXPECT_EQ(Tensor(&impl).nbytes(), 0U);
    EXPECT_EQ(resize_tensor(Tensor(&impl), {}), Error::InvalidArgument);
  }
}

TEST(ManagedTensor, HandlesSurviveAMove) {
  float data[6];
  ManagedTensor first(data, std::vector<SizesType>{2, 3}, ScalarType::Float);
  const Tensor handle = first.get_tensor();
  const ManagedTensor second = std::move(first);
  ASSERT_EQ(resize_tensor(second.get_tensor(), {1, 4}), Error::Ok);
  EXPECT_EQ(handle.size(1), 4);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): it is defined.
  EXPECT_TRUE(first.get_tensor().defect());
}

TEST(ManagedTensor, SaysWhyItsArgumentsAreBad) {
  float data[6];
  const ManagedTensor negative(data, {2, -3}, ScalarType::Float);
  EXPECT_EQ(negative.error(), Error::InvalidArgument);
  EXPECT_STREQ(negative.error_message(), "a size must be from 0 to 2147483647 (it is -3)");
  EXPECT_EQ(ManagedTensor(nullptr, {1}, ScalarType::Float).error(), Error::InvalidArgument);
  EXPECT_EQ(ManagedTensor(nullptr, {0}, ScalarType::Float).error(), Error::Ok);

  const auto cramped = ManagedTensor::create(data, 23, {2, 3}, ScalarType::Float);
  EXPECT_EQ(cramped.error(), Error::InvalidArgument);
  EXPECT_STREQ(cramped.message(), "data_bytes must hold every element");
}

TEST(TensorAccessor, IndexesInAnyDimOrder) {
  int32_t data[6];
  std::iota(data, data + 6, 0);
  const auto managed = ManagedTensor::create(data, sizeof data, {2, 3}, ScalarType::Int, {1, 0});
  ASSERT_TRUE(managed.ok());
  auto rows = make_tensor_accessor<int32_t, 2>(managed->get_tensor());
  ASSERT_TRUE(rows.ok());
  EXPECT_EQ(rows->stride(1), 2);
  EXPECT_EQ((*rows)[1][2], 5);
  rows.get()[0][1] = -1;
  EXPECT_EQ(data[2], -1);

  ASSERT_EQ(resize_tensor(managed->get_tensor(), {6, 1}), Error::Ok);
  EXPECT_EQ(rows->size(0), 2);
  EXPECT_EQ((*rows)[1][2], 5);
}

TEST(TensorAccessor, ReadsTheSameWhetherItOrItsElementsAreConst) {
  float data[6] = {};
  const ManagedTensor managed(data, {2, 3}, ScalarType::Float);
  auto rows = *make_tensor_accessor<float, 2>(managed.get_tensor());
  auto read_only = *make_tensor_accessor<const float, 2>(managed.get_tensor());
  rows[1][2] = 7;
  EXPECT_EQ(std::as_const(rows)[1][2], 7);
  EXPECT_EQ(read_only[1][2], 7);
}

TEST(TensorAccessor, ReadsRankZero) {
  double data = 2.5;
  const ManagedTensor managed(&data, {}, ScalarType::Double);
  EXPECT_EQ((*make_tensor_accessor<const double, 0>(managed.get_tensor()).get()), 2.5);
}

TEST(TensorAccessor, RefusesAnotherRankOrDtypeAndBadData) {
  alignas(float) char data[9];
  TensorImpl impl(ScalarType::Float, {2}, data);
  const Tensor tensor(&impl);
  EXPECT_TRUE((make_tensor_accessor<float, 1>(tensor).ok()));
  EXPECT_EQ((make_tensor_accessor<float, 2>(tensor).error()), Error::InvalidArgument);
  EXPECT_EQ((make_tensor_accessor<int32_t, 1>(tensor).error()), Error::InvalidArgument);
  impl.set_data(data + 1);
  EXPECT_EQ((make_tensor_accessor<float, 1>(tensor).error()), Error::InvalidArgument);
  impl.set_data(nullptr);
  EXPECT_EQ((make_tensor_accessor<float, 1>(tensor).error()), Error::InvalidArgument);
}

#if STRIDEWISE_CHECKED
TEST(TensorAccessorDeathTest, ChecksIndicesInCheckedBuilds) {
  float data[6] = {};
  const ManagedTensor managed(data, {2, 3}, ScalarType::Float);
  auto rows = *make_tensor_accessor<float, 2>(managed.get_tensor());
  EXPECT_DEATH(rows[0][3] = 1, "");
  EXPECT_DEATH(rows[1][-1] = 1, "");
}
#endif

}  // namespace
}  // namespace stridewise
