// Embeddings in a quantized table: the rows that indices name, dequantized. The entries of a row
// fall into equal groups, each with a scale and maybe a zero point.
#include <map>

#include "oracles/specs/index/index_tensor.h"
#include "oracles/specs/quantized/affine_draws.h"

namespace stridewise::suite::specs::quantized_embedding {
namespace {

constexpr Rule kWeightIsMatrix{"weight.rank", "weight has two dimensions"};
constexpr Rule kWeightIsBytes{"weight.dtype", "weight is uint8 or int8"};
constexpr Rule kScalesAreFloats{"weight_scales.dtype",
                                "weight_scales is float32, float16 or bfloat16"};
constexpr Rule kScalesSuit{"weight_scales.sizes",
                           "weight_scales has for each row of weight one element, or a row whose "
                           "length divides that of an embedding"};
constexpr Rule kZeroPointsSuit{"weight_zero_points.sizes",
                               "weight_zero_points has the dtype and the sizes of weight_scales"};
constexpr Rule kIndicesAreIntegers{"indices.dtype", "indices is int64 or int32"};
constexpr Rule kIndicesNameRows{"indices.range", "each value of indices is a row of weight"};

QuantRange signed_range(int bits) {
  return {-(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1};
}

bool takes_dtype(const Case& call) { return call.schema->overload == "dtype"; }

// A packed entry is stored with an offset that makes it positive. Of 4 bits, the first is in the
// byte's high half; of 2 bits, in its lowest.
int64_t entry_at(const Ints& row, int64_t column, int bits) {
  if (bits == 8) return row[column];
  const int64_t shift = bits == 4 ? 4 - column % 2 * 4 : column % 4 * 2;
  return (row[column / (8 / bits)] >> shift) % (1 << bits) + signed_range(bits).min;
}

struct TableRow {
  Ints bytes;
  std::vector<Interval> scales;
  std::vector<Interval> zero_points;
};

// A table may be far larger than the rows that are wanted of it.
std::map<int64_t, TableRow> wanted_rows(Evaluation& evaluation, const Ints& indices) {
  const Case& call = evaluation.call();
  const Tensor& weight = call.tensor("weight");
  const Tensor& scales = call.tensor("weight_scales");
  std::map<int64_t, TableRow> rows;
  for (const int64_t index : indices) rows.try_emplace(index);
  Reader all_bytes = evaluation.read(weight, Dtype::Float64);
  Reader all_scales = evaluation.read(scales, scales.dtype);
  Reader all_zero_points = call.is_none("weight_zero_points")
                               ? evaluation.read(Argument::of_int(0), scales.dtype)
                               : evaluation.read(call.tensor("weight_zero_points"), scales.dtype);
  const int64_t groups = scales.rank() == 2 ? scales.sizes[1] : 1;
  for (int64_t number = 0; number <= rows.rbegin()->first; ++number) {
    const Row bytes = all_bytes.next_row(weight.sizes[1]);
    const Row scale = all_scales.next_row(groups);
    const Row zero_point = all_zero_points.next_row(groups);
    if (!rows.contains(number)) continue;
    TableRow& row = rows[number];
    for (const Interval& byte : bytes) row.bytes.push_back(static_cast<int64_t>(byte.low));
    row.scales.assign(scale.begin(), scale.end());
    row.zero_points.assign(zero_point.begin(), zero_point.end());
  }
  return rows;
}

template <int kBits>
void put_embeddings(Evaluation& evaluation) {
  const Tensor& weight = evaluation.call().tensor("weight");
  const Tensor& given = evaluation.call().tensor("indices");
  Ints indices;
  for (int64_t place = 0; place < given.numel(); ++place)
    indices.push_back(index_at(given, place, weight.sizes[0]));
  const std::map<int64_t, TableRow> rows = wanted_rows(evaluation, indices);
  const int64_t width = weight.sizes[1] * (8 / kBits);
  for (const int64_t index : indices) {
    const TableRow& row = rows.at(index);
    for (int64_t column = 0; column < width; ++column) {
      const int64_t group = column / (width / std::ssize(row.scales));
      const auto q = static_cast<double>(entry_at(row.bytes, column, kBits));
      // PyTorch works in the dtype of the scales.
      evaluation.put(0, stored(q - row.zero_points[group]) * row.scales[group]);
    }
  }
}

template <int kBits>
Expectation expect(const Case& call) {
  const Tensor& weight = call.tensor("weight");
  const Tensor& scales = call.tensor("weight_scales");
  const Tensor& indices = call.tensor("indices");
  if (weight.rank() != 2) return refuse(kWeightIsMatrix);
  if (weight.dtype != Dtype::UInt8 && weight.dtype != Dtype::Int8) return refuse(kWeightIsBytes);
  if (!is_quantizable(scales.dtype)) return refuse(kScalesAreFloats);
  const int64_t width = weight.sizes[1] * (8 / kBits);
  if (scales.rank() < 1 || scales.rank() > 2 || scales.sizes[0] != weight.sizes[0] ||
      (scales.rank() == 2 && (scales.sizes[1] == 0 || width % scales.sizes[1] != 0)))
    return refuse(kScalesSuit);
  if (!call.is_none("weight_zero_points")) {
    const Tensor& zero_points = call.tensor("weight_zero_points");
    if (zero_points.dtype != scales.dtype || zero_points.sizes != scales.sizes)
      return refuse(kZeroPointsSuit);
  }
  if (!has_index_dtype(indices)) return refuse(kIndicesAreIntegers);
  if (!all_values_below(indices, weight.sizes[0])) return refuse(kIndicesNameRows);

  const Dtype result =
      takes_dtype(call) ? dtype_argument(call, "dtype", scales.dtype) : scales.dtype;
  const QuantRange range = QuantRange::of(call, "weight_");
  return accept(shape_of(with_inserted(indices.sizes, indices.rank(), width)))
      .of_dtype(result)
      .computed_by(put_embeddings<kBits>)
      // The range has no bearing on the result, and only some versions check it.
      .or_refuse_if(kBits < 8 && range != signed_range(kBits), "weight_quant_min.range")
      .undefined_if(range.min > range.max || !is_quantizable(result), kNoMeaning);
}

template <int kBits>
void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const int64_t rank = draw.is_exhaustive() ? draw.between(0, 2)
                       : draw.rarely(12)    ? draw.one_of({0, 3, 4, 14, 15})
                                            : draw.between(1, 2);
  Ints sizes = draw.sizes(2);
  draw.lengthen(sizes, {1});
  const int64_t groups = draw.maybe() ? 1 : draw.is_exhaustive() ? 2 : draw.one_of({2, 2, 3, 4, 8});
  // A group may begin within a byte.
  if (sizes[1] * (8 / kBits) % groups != 0) sizes[1] += groups - sizes[1] % groups;
  draw.tensor("weight", sizes);

  const QuantRange range =
      kBits == 8 && is_quantized(draw.dtype()) ? QuantRange::of(draw.dtype()) : signed_range(kBits);
  draw.set("weight_quant_min", range.min);
  draw.set("weight_quant_max", range.max);
  const auto draw_float = [&] {
    return draw.rarely(3) ? draw.one_of(std::array{Dtype::Float16, Dtype::BFloat16})
                          : Dtype::Float32;
  };
  const Dtype dtype = draw_float();
  const Ints each = groups > 1 || draw.rarely(4) ? Ints{sizes[0], groups} : Ints{sizes[0]};
  draw_scales(draw, "weight_scales", each, dtype);
  if (draw.maybe()) draw_zero_points(draw, "weight_zero_points", each, dtype, range);
  if (takes_dtype(draw.call()) && !draw.rarely(6))
    draw.set("dtype", static_cast<int64_t>(draw.rarely(3) ? draw_float() : dtype));

  Ints counts(rank, 1);
  for (int64_t& count : std::span(counts).last(std::min<int64_t>(rank, 2)))
    count = draw.rarely(32) ? 0 : draw.between(1, draw.is_exhaustive() ? 2 : 4);
  if (sizes[0] == 0) counts.push_back(0);
  draw.index_tensor("indices", counts, sizes[0]);
}

template <int kBits>
Spec embedding(const std::string& name, const std::string& last_parameter = "") {
  const std::string schema = "quantized_decomposed::" + name +
                             "(Tensor weight, Tensor weight_scales, Tensor? weight_zero_points, "
                             "int weight_quant_min, int weight_quant_max, Tensor indices" +
                             last_parameter + ") -> Tensor";
  return {
      .schema = schema.c_str(),
      .rules = {kWeightIsMatrix, kWeightIsBytes, kScalesAreFloats, kScalesSuit, kZeroPointsSuit,
                kIndicesAreIntegers, kIndicesNameRows},
      .expect = expect<kBits>,
      .draw = draw<kBits>,
      .ranks = {2, 2},
      .out_rank = [](const Case& call) { return call.tensor("indices").rank() + 1; },
      .index_bound = [](const Case& call, int64_t) { return size_at(call.tensors[0].sizes, 0); },
      .side_inputs = {"weight_scales", "weight_zero_points"},
      .computes = true,
      .has_dtype =
          [](Dtype dtype) { return dtype == Dtype::UInt8 || (kBits == 8 && dtype == Dtype::Int8); },
      // The first result may come from any row.
      .row_dims = [](const Case& call,
                     int64_t input) { return ascending(call.tensors[input].rank()); },
      .lacks = {kResultRankLimit, kResultSizeLimit, kResultStrideLimit},
  };
}

}  // namespace

std::vector<Spec> specs() {
  const std::string dtype = ", *, ScalarType? dtype=None";
  return {embedding<8>("embedding_byte"), embedding<8>("embedding_byte.dtype", dtype),
          embedding<4>("embedding_4bit"), embedding<4>("embedding_4bit.dtype", dtype),
          embedding<2>("embedding_2bit"), embedding<2>("embedding_2bit.dtype", dtype)};
}

}  // namespace stridewise::suite::specs::quantized_embedding
