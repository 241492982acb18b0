#include "ops/families/pixels.h"
#include "ops/kernel.h"

namespace stridewise {

Tensor& pixel_unshuffle_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t downscale_factor,
                            Tensor& out) {
  const int64_t factor = downscale_factor;
  if (!check_image(ctx, self, "downscale_factor", factor)) return out;

  Shape sizes(self);
  const size_t channel = self.rank() - 3;
  for (const size_t dim : {channel + 1, channel + 2}) {
    if (sizes[dim] % factor != 0) {
      return refuse(ctx, out, {"downscale_factor", Rule::Divides, factor},
                    {" = ", factor, " must divide the last two of self's sizes ", self.sizes()});
    }
    const auto channels = multiply_size(ctx, "downscale_factor", sizes[channel], factor);
    if (!channels) return out;
    sizes[channel] = *channels;
    sizes[dim] /= factor;
  }

  if (!prepare_out(ctx, out, sizes, self.scalar_type(), {self}) || out.numel() == 0) return out;
  copy(ctx, deep_image(out, factor), wide_image(self, factor));
  return out;
}

}  // namespace stridewise
