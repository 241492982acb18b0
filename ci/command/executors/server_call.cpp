#include "ci/command/executors/server_call.h"

#include <bit>

#include "oracles/case/text.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostResults = size_t{1} << 20;
constexpr size_t kMostResultRank = size_t{1} << 16;
constexpr size_t kMostSentFrames = 256;

// The outs come last, and all lie in one array.
std::span<StridewiseTensor> tensors_of(const PreparedCall& prepared) {
  return {prepared.boxed.outs - prepared.call.input_count(), prepared.call.tensors.size()};
}

// No right results take more.
int64_t room_for_results(const Case& call) {
  Wide bytes = 0;
  for (const Tensor& out : call.outs()) bytes += out.capacity_bytes();
  return wrapped(std::clamp<Wide>(bytes, 0, INT64_MAX));
}

void put_buffers(ServerStream& stream, const CaseMemory& memory) {
  stream.put_count(memory.blocks().size());
  for (const CaseMemory::Block& block : memory.blocks()) {
    const GuardedBuffer::Request& request = block.request;
    for (const size_t count : {request.bytes, request.readable_padding_bytes, request.alignment,
                               request.remainder, block.number_bytes}) {
      stream.put_count(count);
    }
    const std::span<const std::byte> contents(block.data, request.bytes);
    stream.put_bytes(contents.first(find_written(contents) == nullptr ? 0 : contents.size()));
  }
}

void put_address(ServerStream& stream, const CaseMemory& memory, const void* address) {
  const int64_t buffer = memory.block_near(address);
  stream.put_word(buffer);
  stream.put_word(
      buffer < 0 ? 0 : static_cast<const std::byte*>(address) - memory.blocks()[buffer].data);
}

void put_tensor(ServerStream& stream, const CaseMemory& memory, const StridewiseTensor& tensor) {
  put_address(stream, memory, tensor.data);
  stream.put_word(tensor.dtype);
  stream.put_count(tensor.element_bytes);
  stream.put_word(tensor.capacity);
  stream.put_word(tensor.dynamic ? 1 : 0);
  stream.put_words({tensor.sizes, tensor.rank});
  stream.put_words({tensor.strides, tensor.rank});
  stream.put_words({tensor.dim_order, tensor.dim_order_count});
}

void put_argument(ServerStream& stream, const PreparedCall& prepared,
                  const StridewiseArgument& argument) {
  stream.put_text(argument.name);
  stream.put_word(argument.kind);
  switch (argument.kind) {
    case STRIDEWISE_ARGUMENT_NONE:
      return;
    case STRIDEWISE_ARGUMENT_INT:
    case STRIDEWISE_ARGUMENT_BOOL:
      return stream.put_word(argument.integer);
    case STRIDEWISE_ARGUMENT_DOUBLE:
      return stream.put_word(std::bit_cast<int64_t>(argument.real));
    case STRIDEWISE_ARGUMENT_INTS:
      put_address(stream, prepared.memory, argument.ints);
      return stream.put_count(argument.count);
    case STRIDEWISE_ARGUMENT_TENSOR:
    case STRIDEWISE_ARGUMENT_TENSORS:
      stream.put_word(argument.tensors - tensors_of(prepared).data());
      return stream.put_count(argument.count);
    case STRIDEWISE_ARGUMENT_DOUBLES:
      stream.put_count(argument.count);
      for (const double real : std::span(argument.reals, argument.count)) {
        stream.put_word(std::bit_cast<int64_t>(real));
      }
      return;
    case STRIDEWISE_ARGUMENT_STRING:
      return stream.put_text(argument.text);
  }
}

// In words, such as "byte 4 past the end of out"; nothing for buffer -1.
std::optional<std::string> get_place(ServerStream& stream, const CaseMemory& memory) {
  const int64_t buffer = stream.get_word_in(-1, std::ssize(memory.blocks()) - 1, "a buffer");
  const auto offset = static_cast<uintptr_t>(stream.get_word());
  if (buffer < 0) return std::nullopt;
  const uintptr_t address = reinterpret_cast<uintptr_t>(memory.blocks()[buffer].data) + offset;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may point anywhere, and is not followed
  return memory.describe(reinterpret_cast<const void*>(address)).value_or("a fence");
}

void get_exactly(ServerStream& stream, const int64_t* words, size_t count) {
  const auto expected = static_cast<int64_t>(count);
  stream.get_word_in(expected, expected, "the length of a tensor's sizes, strides or dim order");
  stream.get(std::as_writable_bytes(std::span(const_cast<int64_t*>(words), count)));
}

void get_tensors(ServerStream& stream, std::span<StridewiseTensor> tensors) {
  for (size_t left = stream.get_count(tensors.size(), "the count of tensors"); left > 0; --left) {
    const StridewiseTensor& tensor = tensors[stream.get_count(tensors.size() - 1, "a tensor")];
    get_exactly(stream, tensor.sizes, tensor.rank);
    get_exactly(stream, tensor.strides, tensor.rank);
    get_exactly(stream, tensor.dim_order, tensor.dim_order_count);
  }
}

void get_buffers(ServerStream& stream, std::span<const CaseMemory::Block> blocks) {
  for (size_t left = stream.get_count(blocks.size(), "the count of buffers"); left > 0; --left) {
    const CaseMemory::Block& block = blocks[stream.get_count(blocks.size() - 1, "a buffer")];
    const auto bytes = static_cast<int64_t>(block.request.bytes);
    stream.get_word_in(bytes, bytes, "the length of a buffer");
    stream.get({block.data, block.request.bytes});
  }
}

// Returns its strides.
Ints get_result(ServerStream& stream, StridewiseCall& boxed, int64_t& room_bytes) {
  const auto code = static_cast<int32_t>(stream.get_word_in(INT32_MIN, INT32_MAX, "a dtype"));
  std::vector<int64_t> sizes = stream.get_words(kMostResultRank, "the rank of a result");
  const std::vector<int64_t> strides = stream.get_words(sizes.size(), "the count of strides");
  if (!strides.empty() && strides.size() != sizes.size()) {
    throw ProtocolError(concat("sent ", strides.size(), " as the count of strides"));
  }
  const int64_t length = stream.get_word_in(0, room_bytes, "the length of a result");
  const Tensor dense =
      Tensor::of(static_cast<Dtype>(code & INT8_MAX), {sizes.begin(), sizes.end()});
  if (length != 0 && (any_negative(dense.sizes) || length != dense.capacity_bytes())) {
    throw ProtocolError(concat("sent ", length, " as the length of a result of sizes ", sizes));
  }
  room_bytes -= length;
  Bytes elements(length);
  stream.get(elements);
  const StridewiseTensor result{.data = elements.empty() ? nullptr : elements.data(),
                                .dtype = code,
                                .rank = sizes.size(),
                                .sizes = sizes.data()};
  stridewise_return(&boxed, &result);
  return {strides.begin(), strides.end()};
}

}  // namespace

void put_call(ServerStream& stream, const PreparedCall& prepared, Placement placement) {
  const StridewiseCall& boxed = prepared.boxed;
  stream.put_tag("SW-CALL\n");
  stream.put_text(boxed.op);
  stream.put_count(boxed.variant);
  stream.put_word(placement == Placement::AtStart ? 1 : 0);
  stream.put_word(room_for_results(prepared.call));
  put_buffers(stream, prepared.memory);
  stream.put_count(tensors_of(prepared).size());
  for (const StridewiseTensor& tensor : tensors_of(prepared)) {
    put_tensor(stream, prepared.memory, tensor);
  }
  stream.put_count(boxed.out_count);
  stream.put_word(boxed.out_is_list ? 1 : 0);
  stream.put_count(boxed.argument_count);
  for (const StridewiseArgument& argument : std::span(boxed.arguments, boxed.argument_count)) {
    put_argument(stream, prepared, argument);
  }
  stream.flush();
}

DoneReply get_done(ServerStream& stream, const PreparedCall& prepared) {
  DoneReply reply{};
  // As from a library, an answer that is none of the three is a refusal.
  const int64_t answer = stream.get_word();
  reply.answer = answer == STRIDEWISE_ACCEPTED      ? STRIDEWISE_ACCEPTED
                 : answer == STRIDEWISE_UNSUPPORTED ? STRIDEWISE_UNSUPPORTED
                                                    : STRIDEWISE_REFUSED;
  stridewise_refuse(&prepared.boxed, stream.get_text().c_str());
  reply.path = stream.get_text();
  reply.float_mode = static_cast<DoneReply::FloatMode>(
      stream.get_count(DoneReply::ChangedByLoading, "the floating-point mode"));
  reply.stray_write = get_place(stream, prepared.memory);
  get_tensors(stream, tensors_of(prepared));
  get_buffers(stream, prepared.memory.blocks());
  int64_t room_bytes = room_for_results(prepared.call);
  for (size_t left = stream.get_count(kMostResults, "the count of results"); left > 0; --left) {
    reply.result_strides.push_back(get_result(stream, prepared.boxed, room_bytes));
  }
  stream.expect_end();
  return reply;
}

FailReply get_fail(ServerStream& stream) {
  const std::string name = stream.get_text();
  const auto* kind = std::ranges::find(kKindNames, name);
  if (kind == kKindNames.end())
    throw ProtocolError(concat("sent \"", printable(name), "\" as a kind"));
  Failure failure{static_cast<Kind>(kind - kKindNames.begin()), printable(stream.get_text())};
  failure.effect = printable(stream.get_text());
  failure.log = printable(stream.get_text(), true);
  failure.site =
      failure.kind == Kind::Crash ? site_in(failure.message) : Site{.says = failure.effect};
  failure.site.is_exact = false;  // one line may raise many errors
  const bool ends_session = stream.get_word() != 0;
  stream.expect_end();
  return {std::move(failure), ends_session};
}

DiedReply get_died(ServerStream& stream, const CaseMemory& memory) {
  DiedReply reply{};
  reply.signal = static_cast<int>(stream.get_count(UINT8_MAX, "a signal"));
  reply.exit_status = static_cast<int>(stream.get_count(UINT8_MAX, "an exit status"));
  reply.faulted_at = get_place(stream, memory);
  if (const size_t access = stream.get_count(2, "the kind of access")) reply.is_write = access == 2;
  reply.stack.resize(stream.get_count(kMostSentFrames, "the count of frames"));
  for (Frame& frame : reply.stack) {
    frame = {stream.get_text(), static_cast<uint64_t>(stream.get_word())};
  }
  stream.expect_end();
  return reply;
}

}  // namespace stridewise::suite
