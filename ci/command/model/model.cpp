#include "ci/command/model/model.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <set>

#include "ci/command/model/trace.h"
#include "oracles/case/choices.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostResizings = 8;
constexpr size_t kMostResizingsTried = 64;

// Room for the fills of a call's inputs, in its line.
constexpr size_t kMostCallBytes = kMaxLineBytes - 4096;

// A file says which tensors are dynamic, but not which of their dimensions. So this lessens one
// size, or all that have the same bound, and the trace tells whether the method can run so.
Resizing draw_resizing(const Method& method, Choices& choices) {
  Resizing resizing;
  std::vector<int64_t*> sizes;
  for (const int64_t slot : method.inputs) {
    const Tensor& input = method.values[slot].tensor;
    if (!input.dynamic || resizing.contains(slot)) continue;
    for (int64_t& size : resizing[slot] = input.sizes) {
      if (size > 1) sizes.push_back(&size);
    }
  }
  for (bool goes_on = !sizes.empty(); goes_on; goes_on = choices.below(3) == 0) {
    int64_t* chosen = sizes[choices.below(static_cast<uint32_t>(sizes.size()))];
    const int64_t bound = *chosen;
    const int64_t any = 1 + choices.below(static_cast<uint32_t>(bound));
    const int64_t size =
        std::array<int64_t, 5>{1, bound - 1, bound / 2, any, any}[choices.below(5)];
    const bool takes_alike = choices.below(2) == 0;
    for (int64_t* each : sizes) {
      if (each == chosen || (takes_alike && *each == bound)) *each = std::max<int64_t>(size, 1);
    }
  }
  return resizing;
}

class Gatherer {
 public:
  Gatherer(Model& model, const Registry& registry) : model_(model), registry_(registry) {}

  void add_at_bounds(const Method& method) {
    for (TracedCall& traced : trace(method, {}, registry_)) {
      const std::string& name = method.instructions[traced.instruction].name;
      if (!traced.call) {
        model_.add_unjudged({name, traced.why_not, 1, traced.is_broken});
      } else if (ModelCall* call = add(method, traced.instruction, *traced.call, "")) {
        ++call->times;
      } else {
        model_.add_unjudged({name, "it is too long to be written as a case", 1, true});
      }
    }
  }

  void add_below_bounds(const Method& method, Choices& choices) {
    const auto broken_in = [](const std::vector<TracedCall>& calls) {
      return std::ranges::count(calls, true, &TracedCall::is_broken);
    };
    std::set<Resizing> resizings;
    for (size_t i = 0; i < kMostResizingsTried; ++i)
      resizings.insert(draw_resizing(method, choices));
    if (resizings.begin()->empty()) return;
    std::vector<Resizing> left(resizings.begin(), resizings.end());
    const int64_t broken_at_bounds = broken_in(trace(method, {}, registry_));
    for (size_t kept = 0; kept < kMostResizings && !left.empty(); left.pop_back()) {
      std::swap(left.back(), left[choices.below(static_cast<uint32_t>(left.size()))]);
      const std::vector<TracedCall> calls = trace(method, left.back(), registry_);
      if (broken_in(calls) > broken_at_bounds) continue;
      ++kept;
      for (const TracedCall& traced : calls) {
        if (traced.call) add(method, traced.instruction, *traced.call, ", below its bounds");
      }
    }
  }

 private:
  ModelCall* add(const Method& method, int64_t instruction, const Case& call,
                 std::string_view remark) {
    std::string text = to_text(call);
    if (text.size() > kMostCallBytes) return nullptr;
    const auto [entry, is_new] = numbers_.try_emplace(std::move(text), model_.calls.size());
    if (is_new)
      model_.calls.push_back({call, concat(printable(method.name.substr(0, 200)), ", instruction ",
                                           instruction, remark)});
    return &model_.calls[entry->second];
  }

  Model& model_;
  const Registry& registry_;
  std::map<std::string, size_t> numbers_;
};

// A model's weights may take gigabytes, of which few are read.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error) throw InputError(error.message());
    if (size_ == 0) throw InputError("it is empty");
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) throw InputError(std::strerror(errno));
    start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
    const int cause = errno;
    close(file);
    if (start_ == MAP_FAILED) throw InputError(std::strerror(cause));
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(start_, size_); }

  std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte*>(start_), size_};
  }

 private:
  void* start_ = nullptr;
  size_t size_ = 0;
};

}  // namespace

void Model::add_unjudged(Unjudged more) {
  for (Unjudged& each : unjudged) {
    if (each.name != more.name || each.why != more.why) continue;
    each.calls += more.calls;
    return;
  }
  unjudged.push_back(std::move(more));
}

void Model::leave_out(const std::function<std::string(const Case&)>& why_not, bool is_gap) {
  std::erase_if(calls, [&](const ModelCall& each) {
    const std::string why = why_not(each.call);
    if (!why.empty() && each.times > 0)
      add_unjudged({each.call.schema->name, why, each.times, is_gap});
    return !why.empty();
  });
}

Model model_of(std::span<const Method> methods, const Registry& registry, uint64_t seed) {
  Model model;
  Gatherer gatherer(model, registry);
  SeededChoices choices(seed);
  for (const Method& method : methods) gatherer.add_at_bounds(method);
  for (const Method& method : methods) gatherer.add_below_bounds(method, choices);
  return model;
}

Model read_model(const std::string& path, const ProgramSchema& schema, const Registry& registry,
                 uint64_t seed) {
  try {
    const MappedFile file(path);
    Model model = model_of(schema.read(file.bytes()), registry, seed);
    model.name = path;
    return model;
  } catch (const InputError& error) {
    throw InputError(concat(printable(path), ": ", error.what()));
  }
}

}  // namespace stridewise::suite
