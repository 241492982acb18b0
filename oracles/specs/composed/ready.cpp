// The ready operators, in the language of an operator file.
#include "oracles/specs/composed/composed.h"

namespace stridewise::suite {

std::string_view ready_operators() {
  return R"(
operator rms_norm(Tensor x, Tensor weight, float eps) -> Tensor
  x: [..., n]
  weight: [n]
  eps: 1e-06, 1e-05
  wide = widen(x)
  scale = rsqrt(mean(wide * wide, -1, keepdim=true) + eps)
  return to(wide * scale, dtype) * weight

operator rope(Tensor x, Tensor cos, Tensor sin) -> Tensor
  x: [..., length, 2*half]
  cos: [length, half]
  sin: [length, half]
  half: 1 to 256
  first = slice(x, -1, 0, half)
  second = slice(x, -1, half)
  left = to(first * cos, dtype) - to(second * sin, dtype)
  right = to(second * cos, dtype) + to(first * sin, dtype)
  return cat([left, right], -1)

operator swiglu(Tensor gate, Tensor up) -> Tensor
  gate: [..., n]
  up: [..., n]
  return to(silu(widen(gate)), dtype) * up

operator causal_attention(Tensor q, Tensor k, Tensor v) -> Tensor
  q: [batch, heads, length, depth]
  k: [batch, heads, length, depth]
  v: [batch, heads, length, depth]
  depth: 1 to 256
  scores = widen(q) @ transpose(widen(k), -1, -2) / sqrt(depth)
  seen = tril(ones([length, length], dtype=bool))
  weights = softmax(masked_fill(scores, ~seen, -inf), -1)
  return to(weights, dtype) @ v

operator kv_cache_update(Tensor(a!) cache, Tensor update, int start) -> Tensor(a!)
  cache: [batch, heads, start + length + rest, depth]
  update: [batch, heads, length, depth]
  rest: 0 or more
  return slice_scatter(cache, update, 2, start, start + length)
)";
}

}  // namespace stridewise::suite
