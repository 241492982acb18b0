#include "ci/command/gate/stored_failures.h"

namespace stridewise::suite {

void StoredFailures::add(size_t symptom, const StoredLine& line) const {
  size_t count = 0;
  for (size_t i = 0; i < used(); ++i) {
    if (table_->owners[i] != symptom + 1) continue;
    if (++count == kMostStoredCases || table_->lines[i].origin.get() == line.origin.get()) return;
  }
  const size_t place = table_->used++;
  if (place >= Table::kEntries) return;
  table_->lines[place].origin.set(line.origin.get());
  table_->lines[place].text.set(line.text.get());
  table_->owners[place] = symptom + 1;
}

void StoredFailures::move(size_t from_symptom, size_t to_symptom) {
  for (size_t i = 0; i < used(); ++i) {
    if (table_->owners[i] == from_symptom + 1) table_->owners[i] = to_symptom + 1;
  }
}

std::vector<StoredCase> StoredFailures::of(size_t symptom) const {
  std::vector<StoredCase> cases;
  for (size_t i = 0; i < used(); ++i) {
    if (table_->owners[i] != symptom + 1) continue;
    const StoredLine& line = table_->lines[i];
    add_stored(cases, {std::string(line.origin.get()), std::string(line.text.get())});
  }
  return cases;
}

}  // namespace stridewise::suite
