// Checks the entries of an index, which would otherwise take as long as looking them up.
// Included once for each instruction set, by backends.cpp.

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

size_t count_within(const std::byte* entries, size_t count, int64_t least, int64_t most) {
  constexpr Index kStepBytes = 2 * kCacheLineBytes;
  const hn::Repartition<int64_t, Tag<kVectorBytes>> d;
  const auto low = hn::Set(d, least);
  const auto high = hn::Set(d, most);
  const auto end = static_cast<Index>(count * sizeof(int64_t)) / kStepBytes * kStepBytes;
  // One of the differences is negative if an entry is out of range.
  auto flaws = hn::Zero(d);
  for (Index at = 0; at < end; at += kStepBytes) {
    STRIDEWISE_UNROLL
    for (Index more = 0; more < kStepBytes; more += kVectorBytes) {
      const auto some = load(d, entries + (at + more));
      flaws = hn::Or(flaws, hn::Or(hn::Sub(some, low), hn::Sub(high, some)));
    }
  }
  return hn::AllTrue(d, hn::Eq(hn::ShiftRight<63>(flaws), hn::Zero(d)))
             ? static_cast<size_t>(end) / sizeof(int64_t)
             : 0;
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
