#include "ops/families/pixels.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& pixel_shuffle_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t upscale_factor,
                          Tensor& out) {
  const int64_t factor = upscale_factor;
  if (!check_image(ctx, self, "upscale_factor", factor)) return out;

  Shape sizes(self);
  const size_t channel = self.rank() - 3;
  // Twice by the factor, since its square may overflow.
  if (sizes[channel] % factor != 0 || sizes[channel] / factor % factor != 0) {
    return refuse(ctx, out, {"upscale_factor", Rule::Divides, factor},
                  {" = ", factor, " squared must divide self's ", sizes[channel], " channels"});
  }
  sizes[channel] = sizes[channel] / factor / factor;
  for (const size_t dim : {channel + 1, channel + 2}) {
    const auto size = multiply_size(ctx, "upscale_factor", sizes[dim], factor);
    if (!size) return out;
    sizes[dim] = *size;
  }

  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self}) || out.numel() == 0) return out;
  copy(ctx, wide_image(out, factor), deep_image(self, factor));
  return out;
}

}  // namespace stridewise
