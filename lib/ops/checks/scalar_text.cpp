#include "ops/checks/scalar_text.h"

#include "convert/convert.h"
#include "tensor/message.h"

namespace stridewise::internal {

ScalarText::ScalarText(const Scalar& value) {
  if (value.type() == ScalarType::Long) {
    write_message(text_, sizeof text_, {*static_cast<const int64_t*>(value.data())});
    return;
  }
  double number = 0;
  convert_one(&number, ScalarType::Double, value.data(), value.type());
  const char* const sign = number < 0 ? "-" : "";
  number = __builtin_fabs(number);
  if (!__builtin_isfinite(number)) {
    write_message(text_, sizeof text_, {sign, number > 0 ? "inf" : "nan"});
    return;
  }

  precondition(number > 0);
  // Seven digits as an integer, and the power of ten of the first.
  int exponent = 6;
  for (; number >= 9999999.5; ++exponent) number /= 10;
  for (; number < 999999.95; --exponent) number *= 10;
  char digits[sizeof "9999999"];
  write_message(digits, sizeof digits, {(static_cast<int32_t>(2 * number) + 1) / 2});
  for (size_t last = 6; digits[last] == '0'; --last) digits[last] = '\0';
  const char first[] = {digits[0], '\0'};
  write_message(text_, sizeof text_,
                {sign, first, digits[1] == '\0' ? "" : ".", digits + 1, "e", exponent});
}

}  // namespace stridewise::internal
