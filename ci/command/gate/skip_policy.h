// Learns which drawn cases would only set off a known hang or crash again, each at the cost of a
// restart, so that they can be held back.
#pragma once

#include <bitset>
#include <unordered_map>

#include "ci/command/gate/symptom_table.h"

namespace stridewise::suite {

// A case is held back only on evidence: nearly every case so far has hit the symptom that had one
// of its features, or that was as typical of those which did. Some are run all the same, and one
// that passes counts against the evidence.
class SkipPolicy {
 public:
  // The symptoms that cost a restart and cover one case.
  struct Suspicion {
    std::bitset<kMaxFeatures + size_t{11} * 32> features;  // see evidence_of()
    std::vector<size_t> numbers;
  };

  explicit SkipPolicy(const SymptomTable& symptoms) : symptoms_(symptoms) {}

  Suspicion suspicion_of(const Case& call, const Profile& profile, const FeatureSet& classes,
                         size_t variant) const;

  // The symptom for whose sake to hold a case back, if any. `hash` is that of its text.
  std::optional<size_t> reason_to_hold(const Suspicion& suspicion, uint64_t hash) const;

  // The case ran, and its worker lives.
  void count_survival(const Suspicion& suspicion) const;

  // For the supervisor: the case cost a restart for that symptom.
  void count_death(size_t number, const Case& call);

 private:
  static constexpr size_t kFeatures = decltype(Suspicion::features)().size();

  struct Evidence {
    struct Counts {
      std::atomic<int32_t> deaths;
      std::atomic<int32_t> survivals;
    };

    std::atomic<int32_t> deaths;
    Counts with_feature[kFeatures];
    std::atomic<int32_t> typical_survivals;
    Counter skips_left;
    Counter skip_length;

    // Whether a case has all the features that every death had, and none that no death had.
    bool is_typical(const std::bitset<kFeatures>& features) const;
  };

  // All zero until it is written, and so it costs no memory.
  struct Table {
    Table() {}  // NOLINT(modernize-use-equals-default): that would touch every page
    union {
      Evidence of[kMaxSymptoms];
    };
  };

  const SymptomTable& symptoms_;
  Shared<Table> evidence_;
  std::unordered_map<uint64_t, size_t> deadly_cases_;  // the symptom, by the hash of the case
};

}  // namespace stridewise::suite
