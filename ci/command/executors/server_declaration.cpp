#include "ci/command/executors/server_declaration.h"

#include <deque>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostListed = 4096;

// The declaration as a library would have given it, so that one reader checks both.
class ReceivedTarget {
 public:
  explicit ReceivedTarget(ServerStream& stream) : stream_(stream) {
    target_.call = [](StridewiseCall*) { return STRIDEWISE_UNSUPPORTED; };
    target_.version = static_cast<uint32_t>(stream.get_word());
    target_.name = get_text();
    if (*target_.name == '\0') target_.name = nullptr;
    target_.promises = static_cast<uint32_t>(stream.get_word());
    target_.dtypes = stream.get_word();
    target_.dim_orders = static_cast<StridewiseDimOrders>(
        stream.get_word_in(0, STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST, "the dim orders"));
    target_.max_rank = stream.get_word();
    target_.read_padding_bytes = stream.get_word();
    sanitizers_ = stream.get_word();
    get_operators();
    get_restrictions();
    get_variants();
    sizes_ = stream.get_words(kMostListed, "the count of sizes of interest");
    sizes_.push_back(0);
    target_.sizes_of_interest = sizes_.data();
  }

  Declaration declaration() const {
    Declaration declaration = read_declaration(&target_);
    declaration.source_files = source_files_;
    declaration.instrumentation.address = (sanitizers_ & 1) != 0;
    declaration.instrumentation.undefined = (sanitizers_ & 2) != 0;
    declaration.instrumentation.memory = (sanitizers_ & 4) != 0;
    return declaration;
  }

 private:
  const char* get_text() { return texts_.emplace_back(stream_.get_text()).c_str(); }

  void get_operators() {
    for (size_t left = stream_.get_count(kMostListed, "the count of operators"); left > 0; --left) {
      operators_.push_back(get_text());
      source_files_.push_back(stream_.get_text());
    }
    operators_.push_back(nullptr);
    target_.operators = operators_.data();
  }

  void get_restrictions() {
    restrictions_.resize(stream_.get_count(kMostListed, "the count of restrictions"));
    for (StridewiseRestriction& each : restrictions_) each = {get_text(), get_text(), get_text()};
    restrictions_.emplace_back();
    target_.restrictions = restrictions_.data();
  }

  void get_variants() {
    variants_.resize(stream_.get_count(kMostListed, "the count of variants"));
    for (StridewiseVariant& variant : variants_) {
      variant.name = get_text();
      auto& paths = paths_.emplace_back(stream_.get_count(kMostListed, "the count of paths"));
      for (const char*& path : paths) path = get_text();
      paths.push_back(nullptr);
      variant.paths = paths.data();
    }
    variants_.emplace_back();
    target_.variants = variants_.data();
  }

  ServerStream& stream_;
  StridewiseTarget target_{};
  int64_t sanitizers_ = 0;
  std::deque<std::string> texts_;
  std::vector<const char*> operators_;
  std::vector<std::string> source_files_;
  std::vector<StridewiseRestriction> restrictions_;
  std::vector<StridewiseVariant> variants_;
  std::deque<std::vector<const char*>> paths_;
  std::vector<int64_t> sizes_;
};

}  // namespace

Declaration open_session(ServerStream& stream) {
  stream.put_tag("SW-OPEN\n");
  stream.put_word(kProtocolVersion);
  stream.flush();
  std::vector<Declaration::Leniency> leniencies;
  if (stream.get_tag({"SW-DECL\n", "SW-LENI\n"}) == "SW-LENI\n") {
    leniencies.resize(stream.get_count(kMostListed, "the count of leniencies"));
    for (Declaration::Leniency& each : leniencies)
      each = {stream.get_text(), stream.get_text(), stream.get_text()};
    stream.get_tag({"SW-DECL\n"});
  }
  if (const int64_t version = stream.get_word(); version != kProtocolVersion) {
    throw TargetError(concat("the server speaks protocol version ", version,
                             " and this suite speaks version ", kProtocolVersion,
                             "; link the target with this suite's server.c"));
  }
  const ReceivedTarget received(stream);
  stream.expect_end();
  Declaration declaration = received.declaration();
  declaration.leniencies = std::move(leniencies);
  return declaration;
}

}  // namespace stridewise::suite
