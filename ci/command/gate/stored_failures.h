// Which stored cases failed by which symptom, whatever process saw them fail.
#pragma once

#include <atomic>

#include "ci/command/executors/shared.h"
#include "ci/command/gate/finding.h"

namespace stridewise::suite {

// A StoredCase in shared memory.
struct StoredLine {
  SharedText<size_t{1} << 12> origin;
  SharedText<kMaxLineBytes> text;
};

// It keeps the first few of each symptom.
class StoredFailures {
 public:
  void add(size_t symptom, const StoredLine& line) const;
  void move(size_t from_symptom, size_t to_symptom);
  std::vector<StoredCase> of(size_t symptom) const;

 private:
  // All zero until it is written, and so it costs no memory.
  struct Table {
    static constexpr size_t kEntries = 1024;

    Table() {}  // NOLINT(modernize-use-equals-default): that would touch every page
    std::atomic<size_t> used;
    std::atomic<size_t> owners[kEntries];  // 1 more than the symptom, once the line is whole
    union {
      StoredLine lines[kEntries];
    };
  };

  size_t used() const { return std::min(table_->used.load(), Table::kEntries); }

  Shared<Table> table_;
};

}  // namespace stridewise::suite
