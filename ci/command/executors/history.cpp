#include "ci/command/executors/history.h"

#include <cstring>
#include <utility>

#include "oracles/spec/spec.h"

namespace stridewise::suite {
namespace {

constexpr uint8_t kFirstCasesKept = 64;

}  // namespace

struct History::Header {
  const Spec* spec;
  uint64_t serial;
  uint64_t hash;
  uint32_t text_bytes;
  int16_t only_variant;  // or -1
  uint8_t breadth;
  bool is_one_pass;
};

bool History::Log::add(const Header& header, std::string_view text) {
  if (used_bytes + sizeof header + text.size() > sizeof bytes) return false;
  std::memcpy(&bytes[used_bytes], &header, sizeof header);
  std::ranges::copy(text, &bytes[used_bytes + sizeof header]);
  used_bytes += sizeof header + text.size();
  return true;
}

void History::Log::read(uint64_t end_serial, Steps& steps) const {
  Header header{};
  for (size_t at = 0; at < used_bytes; at += sizeof header + header.text_bytes) {
    std::memcpy(&header, &bytes[at], sizeof header);
    if (header.serial >= end_serial) return;
    Plan plan{.breadth = static_cast<Plan::Breadth>(header.breadth), .hash = header.hash};
    if (header.only_variant >= 0) plan.only_variant = header.only_variant;
    steps.push_back(
        {header.spec, {&bytes[at + sizeof header], header.text_bytes}, plan, header.is_one_pass});
  }
}

void History::clear() {
  count_ = older_serial_ = newer_serial_ = 0;
  first_.used_bytes = recent_[0].used_bytes = recent_[1].used_bytes = 0;
  std::ranges::fill(first_counts_, 0);
}

void History::add(const Spec& spec, std::string_view text, const Plan& plan) {
  const Header header{&spec,
                      count_++,
                      plan.hash,
                      static_cast<uint32_t>(text.size()),
                      plan.only_variant ? static_cast<int16_t>(*plan.only_variant) : int16_t{-1},
                      static_cast<uint8_t>(plan.breadth),
                      plan.inputs != nullptr};
  uint8_t& first_count = first_counts_[spec.number % std::size(first_counts_)];
  if (first_count < kFirstCasesKept && first_.add(header, text)) ++first_count;
  if (recent_[newer_].add(header, text)) return;
  newer_ = 1 - newer_;
  older_serial_ = std::exchange(newer_serial_, header.serial);
  recent_[newer_].used_bytes = 0;
  recent_[newer_].add(header, text);
}

Steps History::steps() const {
  Steps steps;
  first_.read(older_serial_, steps);
  recent_[1 - newer_].read(count_, steps);
  recent_[newer_].read(count_, steps);
  return steps;
}

}  // namespace stridewise::suite
