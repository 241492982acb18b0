// Properties of dim orders, accessors and case text, which are no calls of an operator.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include "oracles/case/index.h"
#include "oracles/case/print.h"
#include "oracles/draw/generate.h"
#include "oracles/tests/built_in.h"
#include "properties/check.h"

namespace stridewise::suite {
namespace {

// A drawn tensor, in the library's types.
struct Layout {
  Tensor drawn;
  std::vector<SizesType> sizes{drawn.sizes.begin(), drawn.sizes.end()};
  std::vector<DimOrderType> order{drawn.order.begin(), drawn.order.end()};

  std::vector<StridesType> strides() const {
    std::vector<StridesType> result(sizes.size());
    if (dim_order_to_stride(sizes.data(), order.data(), sizes.size(), result.data()) != Error::Ok) {
      result.clear();
    }
    return result;
  }
};

// Checks `holds` on the inputs of drawn permutes. A failure prints the shrunk case.
void check_layouts(const std::function<bool(const Layout&)>& holds) {
  const auto violation = check_property(
      [&](Choices& choices) {
        const Case call = draw_valid(built_in().named("permute_copy"), choices);
        if (!holds({call.tensor("self")})) throw std::runtime_error(to_text(call));
      },
      1, 500);
  EXPECT_EQ(violation, std::nullopt);
}

// A dimension of size 0 or 1 has the stride of its outer neighbour, so where it stood is lost.
TEST(DimOrders, ComeBackFromStridesExactlyButForWhereSizes0And1Stand) {
  check_layouts([](const Layout& layout) {
    std::vector<DimOrderType> back(layout.order.size());
    if (stride_to_dim_order(layout.strides().data(), back.size(), back.data()) != Error::Ok)
      return false;
    std::vector<DimOrderType> original = layout.order;
    for (auto* order : {&back, &original}) {
      std::erase_if(*order, [&](DimOrderType dim) { return layout.sizes[dim] <= 1; });
    }
    return back == original;
  });
}

TEST(Strides, AddressEachElementOnce) {
  check_layouts([](const Layout& layout) {
    const std::vector<StridesType> strides = layout.strides();
    std::vector<int> visits(static_cast<size_t>(layout.drawn.numel()));
    Index at(layout.drawn.rank());
    for (size_t i = 0; i < visits.size(); ++i, at.advance(layout.drawn.sizes)) {
      int64_t offset = 0;
      for (int64_t dim = 0; dim < at.rank(); ++dim) offset += at[dim] * strides.at(dim);
      ++visits.at(offset);
    }
    return std::ranges::count(visits, 1) == std::ssize(visits);
  });
}

TEST(Accessors, ReadWhatTheStridesSay) {
  int checked = 0;
  check_layouts([&](const Layout& layout) {
    if (layout.drawn.rank() != 3 || layout.drawn.numel() == 0) return true;
    ++checked;
    Ints data = ascending(wrapped(layout.drawn.numel()));
    const auto owner = ManagedTensor::create(data.data(), data.size() * sizeof(int64_t),
                                             layout.sizes, ScalarType::Long, layout.order);
    const auto accessor = make_tensor_accessor<const int64_t, 3>(owner->get_tensor());
    const std::vector<StridesType> strides = layout.strides();
    Index at(3);
    for (size_t i = 0; i < data.size(); ++i, at.advance(layout.drawn.sizes)) {
      const int64_t offset = at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2];
      if ((*accessor)[at[0]][at[1]][at[2]] != offset) return false;
    }
    return true;
  });
  EXPECT_GT(checked, 30);
}

TEST(CaseText, PrintingThenParsingIsTheIdentity) {
  const auto violation = check_property(
      [](Choices& choices) {
        const Spec& spec =
            built_in().specs()[choices.below(static_cast<uint32_t>(built_in().specs().size()))];
        const Case call = draw_case(spec, choices);
        if (parse_case(to_text(call)) != call) throw std::runtime_error(to_text(call));
      },
      1, 3000);
  EXPECT_EQ(violation, std::nullopt);
}

}  // namespace
}  // namespace stridewise::suite
