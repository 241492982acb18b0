#include "bindings/suite/variants.h"

#include "convert/lines.h"
#include "copy/copy.h"
#include "copy/join.h"
#include "copy/scalar.h"
#include "elementwise/loops.h"
#include "rows/loops.h"
#include "tiles/sharing.h"

namespace stridewise::adapter {
namespace {

// Cases of a few hundred bytes take the paths that are meant for megabytes.
constexpr internal::Thresholds kEager{.planned_runs = 0,
                                      .shuffled_runs = 0,
                                      .joined_rows = 0,
                                      .nearest_cache_bytes = 1024,
                                      .prefetch_bytes = 0,
                                      .uncached_bytes = 0,
                                      .streamed_bytes = 0,
                                      .shared_bytes = 16,
                                      .task_bytes = 8,
                                      .staged_bytes = 256};

// Three tasks divide few sizes evenly. They run last first, on the calling thread, so that a
// finding replays; real threads are tested under ThreadSanitizer with the library.
constexpr ParallelFor kBackwards{
    .run =
        [](void* /*pool*/, ParallelFor::Task task, void* argument, size_t count) {
          for (; count > 0; --count) task(argument, count - 1);
        },
    .threads = 3};

// One list, which ends with a null.
std::vector<const char*> joined(std::initializer_list<ArrayRef<const char*>> lists) {
  std::vector<const char*> paths;
  for (const ArrayRef<const char*>& list : lists)
    paths.insert(paths.end(), list.begin(), list.end());
  paths.push_back(nullptr);
  return paths;
}

std::vector<const char*> scalar_paths() {
  return joined({internal::kScalarPaths, {internal::kScalarMapPath, internal::kScalarRowsPath}});
}

#if STRIDEWISE_SIMD
std::vector<const char*> paths_of(const internal::Backend& backend, bool eager) {
  using namespace internal;
  if (backend.run == nullptr) return scalar_paths();
  return joined({{&VectorConverters::kPath, backend.converters != nullptr ? 1U : 0U},
                 vector_paths(eager),
                 {Join::kPaths, eager ? std::size(Join::kPaths) : 0},
                 elementwise_loops(backend.target).paths,
                 kAlongPaths,
                 kAcrossPaths,
                 {kSoftmaxPath, kLayerNormPath}});
}
#endif

std::vector<Variant> list_variants() {
  std::vector<Variant> found;
#if STRIDEWISE_SIMD
  for (size_t i = 0; const internal::Backend* backend = internal::supported_backend(i); ++i) {
    found.push_back({backend->name, {backend}, {}, paths_of(*backend, false)});
  }
  // The scalar backend, which comes last, has no thresholds.
  const size_t vector_backends = found.size() - 1;
  for (size_t i = 0; i < vector_backends; ++i) {
    const internal::Backend* const backend = found[i].probe.backend;
    found.push_back({i == 0 ? "eager" : "eager-" + found[i].name,
                     {backend, kEager},
                     {},
                     paths_of(*backend, true)});
  }
#else
  found.push_back({"scalar", {}, {}, scalar_paths()});
#endif
  found.push_back({"threads",
                   {nullptr, kEager},
                   kBackwards,
                   joined({{internal::kThreadsPath, internal::kSharedTilesPath}})});
  return found;
}

const std::vector<Variant>& variants() {
  static const std::vector<Variant> found = list_variants();
  return found;
}

}  // namespace

const StridewiseVariant* declared_variants() {
  static const std::vector<StridewiseVariant> declared = [] {
    std::vector<StridewiseVariant> list;
    for (const Variant& variant : variants())
      list.push_back({variant.name.c_str(), variant.paths.data()});
    list.push_back({});
    return list;
  }();
  return declared.data();
}

const int64_t* sizes_of_interest() {
  // Ways of interleaving; tiles and vectors of each width; sides of blocks, and the most that one
  // block takes before it is cut in two.
  static constexpr int64_t kSizes[] = {2, 3, 4, 5, 7, 8, 16, 32, 64, 96, 128, 192, 256, 384, 0};
  return kSizes;
}

const Variant* find_variant(size_t number) {
  return number < variants().size() ? &variants()[number] : nullptr;
}

}  // namespace stridewise::adapter
